import { assertEquals, assertMatch } from "@std/assert";
import { calls, formatLog, prettierProject, scriptProject, TIDY, UNTIDY } from "./_projects.ts";

Deno.test("the model hears of a rewrite, and of nothing else", async () => {
  await using box = await prettierProject();
  const agent = box.session();
  assertEquals(await agent.write("a.ts", UNTIDY), {
    context: "gate reformatted a.ts; re-read before quoting it in an edit.",
  });
  const { ino } = Deno.statSync(box.path("a.ts"));
  assertEquals(await agent.edit("a.ts", "1", "2"), {});
  assertEquals(Deno.statSync(box.path("a.ts")).ino, ino);
});

Deno.test("files that are not the project's own text never reach a formatter", async () => {
  const format = { use: { "*": { run: ["./tidy"] } } };
  const files = { ".gitignore": "ignored/\n", ".gateignore": "*.gen\n", "build/kept.txt": "A\n" };
  await using box = await scriptProject(files, { format });
  const agent = box.session();
  const names = [
    ...["node_modules/a/a.js", ".git/a.txt", "ignored/a.txt", ":a.gen", "../outside.txt"],
    ...["dist/a.js", "pkg/build/a.js", "out/a.js", "a.min.js"],
    ...["package-lock.json", "pnpm-lock.yaml", "Cargo.lock"],
  ];
  for (const name of names) assertEquals(await agent.write(name, "text\n"), {}, name);
  await agent.write("a.png", "\x89PNG\0\0text");
  await agent.write("merge.txt", "<<<<<<< ours\na\n=======\nb\n>>>>>>> theirs\n");
  await agent.write("huge.txt", "a".repeat(4 * 2 ** 20 + 1));
  box.write({ "latin1.txt": new Uint8Array([0x61, 0xe9]), "locked.txt": "a" });
  Deno.chmodSync(box.path("locked.txt"), 0o444);
  await box.gate(["format", "latin1.txt", "locked.txt"]);
  assertEquals(calls(box), 0);

  await agent.edit("build/kept.txt", "A", "b");
  assertEquals(box.read("build/kept.txt"), "B\n");
});

Deno.test("a template that formatting would break is left as it was", async () => {
  await using box = await prettierProject();
  const agent = box.session();
  const words = "word ".repeat(12);
  const templates = {
    "chart.yaml": "name: {{ .Release.Name }}\n",
    "tag.html": `<p>\n${words}\n{% include "navigation.html" with active="home" %}\n</p>\n`,
    "variable.html": `{% load a %}\n<p>{{ ${"a".repeat(60)}|default_if_none:${
      "b".repeat(30)
    } }}</p>\n`,
  };
  for (const [name, text] of Object.entries(templates)) {
    assertEquals(await agent.write(name, text), {}, name);
    assertEquals(box.read(name), text);
    assertMatch(formatLog(box).at(-1), /prettier would break its template syntax$/);
  }
  await agent.write("ci.yml", "ref:   ${{ github.ref }}\n");
  assertEquals(box.read("ci.yml"), "ref: ${{ github.ref }}\n");
  await agent.write("short.html", "<p  >{% a %}</p>");
  assertEquals(box.read("short.html"), "<p>{% a %}</p>\n");
});

Deno.test("a syntax error leaves the file as it was, and the model hears of a new one", async () => {
  await using box = await prettierProject();
  box.write({ "old.ts": "const  = 1" });
  const agent = box.session();
  await agent.prompt();
  assertMatch(
    (await agent.write("a.ts", "const  = 1")).context,
    /^a\.ts does not parse\. .*\(1:\d+\)$/,
  );
  assertEquals(await agent.edit("old.ts", "1", "2"), {});
  assertEquals(box.read("a.ts"), "const  = 1");
  assertMatch(formatLog(box)[0], /^Left a\.ts as it is: prettier failed: .*\(1:\d+\)/);
});

for (
  const [what, script, logged] of [
    ["prints nothing", "true", "printed nothing"],
    ["fails half way", "echo PART; echo crashed >&2; exit 3", "failed: crashed"],
    ["asks a question", "cat >/dev/null; read answer || exit 4", "failed: exit code 4"],
    ["hangs", "sleep 600", "ran out of time (1.5 s)"],
  ]
) {
  Deno.test(`a formatter that ${what} leaves the file as it was`, async () => {
    await using box = await scriptProject({}, {
      script,
      format: { timeout: what === "hangs" ? 1.5 : 30 },
    });
    assertEquals(await box.session().write("a.txt", "text\n"), {});
    assertEquals(box.read("a.txt"), "text\n");
    assertEquals(formatLog(box), [`Left a.txt as it is: ./tidy ${logged}`]);
  });
}

Deno.test("a change made while the formatter runs is not overwritten", async () => {
  await using box = await scriptProject({}, { script: 'tr a-z A-Z; echo newer > "$1"' });
  assertEquals(await box.session().write("a.txt", "text\n"), {});
  assertEquals(box.read("a.txt"), "newer\n");
});

Deno.test("a file keeps its mode, symlink and hard links", async () => {
  await using box = await prettierProject({ "run.js": TIDY, "one.js": TIDY });
  await box.sh("chmod 750 run.js && ln -s run.js link.js && ln one.js two.js");
  const agent = box.session();
  await agent.write("link.js", "b=2");
  assertEquals(await box.sh("readlink link.js; ls -l run.js | cut -c1-10"), "run.js\n-rwxr-x---");
  assertEquals(box.read("run.js"), "b = 2;\n");
  for (const text of ["c=3", "c   =   3\n\n\n"]) {
    await agent.write("one.js", text);
    assertEquals(box.read("two.js"), "c = 3;\n");
  }
});

Deno.test("a write that runs out of room leaves the file whole", async () => {
  const script = "cat; yes '' | head -n 400000";
  await using box = await scriptProject({}, { script });
  box.write({ "a.txt": "text\n", "linked.txt": "text\n" });
  await box.sh("ln linked.txt ../other");
  const limited = ["sh", "-c", `trap '' XFSZ; ulimit -f 100; exec "$@"`, "sh", ...box.gateCommand];
  assertEquals((await box.run([...limited, "format", "a.txt", "linked.txt"])).code, 1);
  assertEquals([box.read("a.txt"), box.read("linked.txt")], ["text\n", "text\n"]);
  assertEquals(await box.sh("git status --porcelain"), "?? a.txt\n?? linked.txt");
});

for (
  const [what, script, told] of [
    [
      "reports in place of printing",
      "echo 1 file unchanged",
      "did not print the file's text. It must read stdin and write stdout.",
    ],
    ["drops a line", "grep -v third", 'would lose "third"'],
    ["adds a word", "sed 's/second/& warning/'", 'would add "warning"'],
    ["changes a symbol", "sed s/✔/√/", 'would lose "✔" and add "√"'],
  ]
) {
  Deno.test(`the result of a formatter that ${what} is thrown away, and you are told once`, async () => {
    await using box = await scriptProject({}, { script });
    const agent = box.session();
    const text = "first ✔\nsecond\nthird\n";
    assertEquals(await agent.write("a.txt", text), {
      notice: `gate: Left a.txt as it is: ./tidy ${told}`,
    });
    assertEquals(await agent.write("b.txt", text), {});
    assertEquals([box.read("a.txt"), box.read("b.txt")], [text, text]);
  });
}

Deno.test("a command that is said to rewrite may change words, but not print a report", async () => {
  const format = { use: { "*.txt": { run: ["./tidy"], rewrites: true } } };
  await using box = await scriptProject({}, { format, script: "sed s/colour/color/" });
  const agent = box.session();
  await agent.write("a.txt", "a fine colour\n");
  await agent.write("b.txt", "colour\n");
  assertEquals([box.read("a.txt"), box.read("b.txt")], ["a fine color\n", "colour\n"]);
});
