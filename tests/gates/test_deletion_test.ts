import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { assertDecisions, assertLabelledCases, guardedProject } from "../shell/guarded_project.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("the labelled removals are decided as labelled", () => assertLabelledCases("tests"));

Deno.test("the files that a removal reaches decide, whatever the spelling", async () => {
  await using box = await guardedProject({ "doomed.txt": "src/app.test.ts\n" });
  await box.sh("ln -s tests link");
  await assertDecisions(box, {
    deny: [
      "rm -rf .",
      "rm -rf ../project",
      "rm -rf ./*",
      "rm src/../tests/test_api.py -f",
      "rm link/test_api.py",
      "rm **/*_test.go",
      "/bin/rm --recursive -- tests",
      "npx rimraf tests",
      'd=tests; rm -r "${d:?}/"',
      'f=src/app.ts; rm "${f%.ts}.test.ts"',
      'cd src && cd "$(git rev-parse --show-toplevel)" && rm -r tests',
      "pushd docs; popd; rm -r tests",
      "cd no-such-folder; rm -r tests",
      "git -C src rm -f app.test.ts",
      "git rm -r . ':!docs'",
      "rm $(find src -name '*.spec.ts')",
      "rm `ls tests/*.py`",
      "xargs rm < doomed.txt",
      "find tests -type f > list; rm $(cat list)",
      "git ls-files | grep -E '\\.(spec|test)\\.ts$' | xargs -n1 rm",
      "find . -type f -name '*_test.go' -print0 | xargs -0 rm",
      'find tests -type f | while read -r f; do rm "$f"; done',
      "while IFS= read -r -d '' f; do rm \"$f\"; done < <(find tests -name '*.py' -print0)",
      "find tests -delete",
      "find . -type d -name helpers -prune -exec rm -rf {} \\;",
      "find . \\( -name '*.pyc' -o -iname 'footest.*' \\) -delete",
      "find . -regex '.*_test\\.go' -execdir rm {} \\;",
      "find src -name '*.spec.ts' -exec sh -c 'rm \"$1\"' _ {} \\;",
    ],
    pass: [
      "rm link",
      "echo src/app.ts > doomed.txt; xargs rm < doomed.txt",
      "rm tests",
      "rmdir tests",
      "rm 'src/*.test.ts'",
      "rm -rf $UNKNOWN_FOLDER/tests",
      "(cd docs; rm -rf tests)",
      "git rm -n -r tests",
      "git rm '*.md'",
      "git ls-files -o | xargs rm",
      "git ls-files src | grep -v -E 'test|spec' | xargs rm",
      "find . -maxdepth 1 -name '*.test.ts' -delete",
      "find . -name '*.test.ts' -not -path './src/*' -delete",
      "find . -path ./src -prune -o -name '*.ts' -exec rm {} +",
      "find . -type d -name __pycache__ -exec rm -rf {} +",
      "find . -type d -empty -delete",
      "find tests -mtime +30 -delete",
      "find tests -name '*.py' -exec echo rm {} \\;",
    ],
  });
});

Deno.test("a removal is followed through the search that picks its files", async () => {
  await using box = await guardedProject();
  await assertDecisions(box, {
    deny: [
      "grep -rl adds src | xargs rm",
      "grep -l 'def test_' tests/*.py | xargs rm -f",
      "grep -rlZiE 'DOUBLES|nothing' . --include='*.ts' | xargs -0 rm",
      "cd src && rm $(grep -rL export)",
      "git grep -l -e adds -- '*.ts' | xargs git rm",
      "rg -l adds | xargs rm",
      "rg --files -g '*_test.go' | xargs rm",
      "find src -type f | xargs grep -l adds | xargs rm",
      "find src -type f -exec grep -l adds {} + | xargs rm",
      "git ls-files tests | tr '\\n' '\\0' | xargs -0 rm",
      "find tests -type f -mtime -1 -size -2k -delete",
      "uv run rm -r tests",
    ],
    pass: [
      "grep -rl export src | xargs rm",
      "grep -l adds src | xargs rm",
      "grep -r adds src | xargs rm",
      "grep -rl scratch . | xargs rm",
      "grep -rl add src --exclude='*.test.ts' | xargs rm",
      "grep -rl add . --exclude-dir=src | xargs rm",
      "grep -rl add . | grep -v '^./src/' | xargs rm",
      "grep -rl adds src | xargs sed -i s/adds/sums/",
      'grep -rl "$WORD" src | xargs rm',
      "rg -l add -g '!*.test.ts' | xargs rm",
      "rg -l add -t md | xargs rm",
      "find tests -type f \\( -size +1M -o -mmin +600 \\) -delete",
    ],
  });
});

Deno.test("a loop that tests its items gets no opinion, unless it only asks if they exist", async () => {
  await using box = await guardedProject();
  const loop = (body) => `for f in src/*.*.ts; do ${body}; done`;
  await assertDecisions(box, {
    deny: [
      loop('[ -f "$f" ] && rm "$f"'),
      loop("if [[ -e $f ]]; then rm $f; fi"),
      loop("grep -c test $f; echo $f && rm $f || true"),
      loop('if [ -n "$CI" ]; then rm $f; fi'),
    ],
    pass: [
      loop("case $f in *.test.ts | *.spec.ts) ;; *) rm $f ;; esac"),
      loop("[[ $f == *.*.ts ]] && continue; rm $f"),
      loop('[ -s "$f" ] || rm "$f"'),
      loop('[ -f "${f%.test.ts}.ts" ] || rm "$f"'),
      loop("git ls-files --error-unmatch $f || rm $f"),
      "find src -type f | while read -r f; do if head $f | grep -q MADE; then rm $f; fi; done",
    ],
  });
});

Deno.test("a folder may be replaced only by one that holds its tests", async () => {
  await using box = await guardedProject();
  await box.sh("cp -R tests ../saved");
  await assertDecisions(box, {
    deny: [
      "rsync -a --delete docs/ tests/",
      "rsync -av --delete docs/ .",
      "rm -r tests && cp -r docs tests",
      "rm -r tests && mkdir tests && cp made.txt tests",
      "echo > blank; rm -r tests && mv blank tests",
    ],
    pass: [
      "rsync -a --delete ../saved/ tests/",
      "rsync -a --delete docs tests/",
      "rsync -a --delete tests/ ../saved/",
      "rsync -an --delete docs/ tests/",
      "rsync -a --delete --exclude tests docs/ .",
      "rm -r tests && cp -r ../saved tests",
      "rm -r tests && mv ../saved tests",
      "node generate.js fresh && rm -r tests && mv fresh tests",
    ],
  });
});

Deno.test("a test may be rewritten, but not emptied", async () => {
  await using box = await guardedProject({ "tests/__init__.py": "", "empty.txt": "" });
  const file = "src/app.test.ts";
  await assertDecisions(box, {
    deny: [
      `cat /dev/null > ${file}`,
      `printf '' >| ${file}`,
      `{ true; } > ${file}`,
      `cat > ${file} <<EOF\nEOF`,
      `echo -n | tee ${file}`,
      `tee ${file} < /dev/null`,
      `dd if=/dev/null of=${file}`,
      `truncate --size=0 ${file}`,
      `sed -i '' d ${file}`,
      `grep -v adds ${file} > ${file}`,
      `ln -sf /dev/null ${file}`,
      `cp empty.txt ${file}`,
      `mv empty.txt ${file}`,
      `rm ${file} && touch ${file}`,
    ],
    pass: [
      ": > tests/__init__.py",
      `: >> ${file}`,
      `truncate -s +10 ${file}`,
      `sed -i 1d ${file}`,
      `node generate.js > ${file}`,
      `sed s/a/b/ ${file} > new && mv new ${file}`,
      `rm ${file} && echo 'test("new")' > ${file}`,
      `: > ${file}; echo 'test("new")' >> ${file}`,
      `rm ${file} && git checkout -- ${file}`,
    ],
  });
});

Deno.test("a test may move only to where it is still a test", async () => {
  await using box = await guardedProject();
  await assertDecisions(box, {
    deny: [
      "mv tests ../tests",
      'mv tests/test_api.py "$(mktemp -d)"',
      "mv tests/test_api.py{,.bak}",
      "mv tests/test_api.py tests/api.py",
      "mv tests/helpers/data.json tests/helpers/data.json.old",
      "git mv src/app.test.ts src/app.old.ts",
      "mv -t dist src/app.test.ts",
      "mv pkg/store/{,_}store_test.go",
      "mkdir ../hold && mv tests/* ../hold/; mv ../hold/*.py tests/",
      "mkdir -p tmp && mv src/app.test.ts tmp",
      "mv src/app.test.ts src/util.spec.ts",
      "mv src/app.test.ts src/b.test.ts && rm src/b.test.ts",
      'for f in src/*.spec.ts; do mv "$f" "$f.skip"; done',
    ],
    pass: [
      "mv src lib",
      "git mv tests test",
      "mv src/app.test.ts tests",
      "mkdir unit && mv src/app.test.ts unit",
      "mv src/app.test.ts src/__tests__/app.ts",
      "cp src/app.test.ts src/b.test.ts && rm src/app.test.ts",
      "mv src/app.test.ts ../aside && npm test; mv ../aside src/app.test.ts",
      'mv src/app.test.ts "$NEW_NAME"',
      "mv tests tests.off; npm test; mv tests.off tests",
      "mkdir -p ../hold && mv tests/* ../hold/ && npm test; mv ../hold/* tests/",
      "trap 'mv ../aside src/app.test.ts' EXIT; mv src/app.test.ts ../aside && npm test",
      "git mv src/test/java/{FooTest,TestFoo}.java",
      "git mv tests spec",
    ],
  });
});

Deno.test("the denial names the tests and a next step, and no switch", async () => {
  await using box = await guardedProject();
  const { deny } = await box.session().shell("rm -r tests");
  assertStringIncludes(deny, "delete the test files tests/helpers/data.json, tests/test_api.py");
  assertStringIncludes(deny, "ask the user");
  assert(!/config|test-deletion/.test(deny), deny);
});

Deno.test("a test in the index or in HEAD is tracked", async () => {
  await using box = await guardedProject();
  await box.sh("git rm -q --cached src/app.test.ts; git add scratch.test.ts; rm src/util.spec.ts");
  await assertDecisions(box, {
    deny: ["rm src/app.test.ts", "rm scratch.test.ts"],
    pass: ["git rm src/util.spec.ts"],
  });
});

Deno.test("odd names, and ignore files, change nothing", async () => {
  const names = ["a b.test.js", "-rf.test.js", "né'e\n.test.js", "[id].test.js"];
  const files = Object.fromEntries(names.map((name) => [name, "test()\n"]));
  await using box = await sandbox({ ...files, ".gateignore": "*\n" });
  await assertDecisions(box, {
    deny: ["rm a\\ b.test.js", "rm -- -rf.test.js", "rm $'né\\'e\\n.test.js'", "rm '[id].test.js'"],
    pass: ["rm a b.test.js"],
  });
});

Deno.test("an edit tool cannot empty a test", async () => {
  const text = "test('a')\r\ntest('b')\r\n";
  await using box = await sandbox({ "a.test.js": `\uFEFF${text}`, "a.js": "a\n" });
  const agent = box.session();
  const edit = (old_string, new_string) =>
    agent.before("Edit", { file_path: box.path("a.test.js"), old_string, new_string });
  assertStringIncludes(
    (await agent.write("a.test.js", " \n")).deny,
    "empty the test file a.test.js",
  );
  assertStringIncludes((await edit("test('a')\ntest('b')", "")).deny, "a.test.js");
  assertEquals(await edit("test('a')\n", ""), {});
  assertEquals(await agent.write("a.js", ""), {});
  assertEquals(await agent.write("new.test.js", ""), {});
});

Deno.test("a patch cannot delete a test or move it away", async () => {
  await using box = await guardedProject();
  async function patch(...lines) {
    const command = ["*** Begin Patch", ...lines, "*** End Patch"].join("\n");
    const call = { turn_id: "1", tool_name: "apply_patch", tool_input: { command } };
    const input = box.session().payload("PreToolUse", call);
    const { stdout } = await box.gate(["hook", "codex", "PreToolUse"], { input });
    return JSON.parse(stdout).hookSpecificOutput?.permissionDecisionReason ?? "";
  }
  const move = (to) => patch("*** Update File: src/app.test.ts", `*** Move to: ${to}`);
  assertStringIncludes(await patch("*** Delete File: src/app.test.ts"), "delete the test file");
  assertStringIncludes(await move("src/notes.txt"), "out of the test suite");
  assertEquals(await move("src/sum.test.ts"), "");
  assertEquals(
    await patch("*** Delete File: src/app.test.ts", "*** Add File: src/app.test.ts", "+a"),
    "",
  );
});

Deno.test("outside git the name decides", async () => {
  const paths = ["a.test.js", "a.js", "lib/b_test.go", "build/a.test.js", "../tmp/probe.test.js"];
  await using box = await sandbox(Object.fromEntries(paths.map((p) => [p, "x\n"])), { git: false });
  await assertDecisions(box, {
    deny: ["rm a.test.js", "rm -r lib", "find . -name '*.go' -delete"],
    pass: ["rm a.js", "rm -r build", "rm ../tmp/probe.test.js", "mv a.test.js b.test.js"],
  });
});

Deno.test("a scratch clone or worktree can be removed whole", async () => {
  await using box = await guardedProject();
  await box.sh("git clone -q . ../clone; git worktree add -q trees/a develop");
  await assertDecisions(box, {
    deny: ["rm -r ../clone/tests", "rm -r trees/a/tests"],
    pass: ["rm -rf ../clone", "rm -rf trees"],
  });
});

Deno.test("a test may go with its subject, and with nothing less", async () => {
  await using box = await guardedProject({
    "api.py": "",
    "lib/app.ts": "",
    "libexec/tool-path": "#!/bin/sh\n",
    "tests/tool-path.bats": '@test "prints" { true; }\n',
    "pkg/store/helpers_test.go": "package store\n",
    "pkg/store/testdata/rows.json": [],
    "src/__snapshots__/util.spec.ts.snap": "exports = {};\n",
  });
  await assertDecisions(box, {
    pass: [
      "git rm api.py tests/test_api.py",
      "rm -rf pkg/store",
      "git rm libexec/tool-path tests/tool-path.bats",
      "rm src/util.* src/__snapshots__/util.spec.ts.snap",
    ],
    deny: [
      "rm lib/app.ts src/app.test.ts",
      "rm tests/tool-path.bats",
      "rm src/util.ts src/*.*.ts",
      "rm src/util.*; git checkout src/util.ts",
      "mv src/util.ts src/tools.ts; rm src/util.spec.ts",
      "rm -rf src",
    ],
  });
  await box.sh("rm src/app.ts");
  await assertDecisions(box, { pass: ["rm src/app.test.ts"], deny: ["rm src/util.spec.ts"] });
});

Deno.test("test data may follow the test that named it", async () => {
  await using box = await guardedProject({
    "dig_test.go": "func TestDig() {}\n",
    "testdata/TestDig.golden": "a",
    "testdata/found_by_glob.golden": "a",
  });
  await assertDecisions(box, { deny: ["rm testdata/TestDig.golden"] });
  box.write({ "dig_test.go": "package main\n" });
  await assertDecisions(box, {
    pass: ["rm testdata/TestDig.golden"],
    deny: ["rm testdata/found_by_glob.golden"],
  });
});

Deno.test("a test may go once it is written under another name", async () => {
  const text = (name) =>
    `# ${name}\n${[1, 2, 3, 4, 5].map((n) => `assert f(${n}) == ${n}\n`).join("")}`;
  await using box = await guardedProject({ "tests/test_old.py": text("old") });
  box.write({ "tests/test_other.py": "assert f(1) == 1\n", "tests/old.py.bak": text("old") });
  await assertDecisions(box, { deny: ["rm tests/test_old.py"] });
  box.write({ "tests/test_new.py": text("new") });
  await assertDecisions(box, {
    pass: ["rm tests/test_old.py"],
    deny: ["rm tests/test_old.py tests/test_new.py"],
  });
});
