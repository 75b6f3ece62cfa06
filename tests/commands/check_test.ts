import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { parse } from "@std/jsonc";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, ROOT } from "../support/tools.ts";

Deno.test("bare gate exits 0 for a pass, 1 for a failure and 2 for anything else", async () => {
  await using box = await sandbox();
  const cases = [
    [{}, 2],
    [{ a: "true" }, 0],
    [{ a: "true", b: { run: "false", required: false } }, 0],
    [{ a: "false", b: "no-such-program" }, 1],
    [{ a: "true", b: "no-such-program" }, 2],
    [{ a: { run: "sleep 60", timeout: 0.1 } }, 2],
  ];
  for (const [checks, expected] of cases) {
    box.write({ ".gate/config.jsonc": { checks } });
    const { code, stdout } = await box.gate(["--json"]);
    assertEquals([checks, code, JSON.parse(stdout).passed], [checks, expected, expected === 0]);
  }
});

Deno.test("bare gate shows each check, the failure and a summary", async () => {
  await using box = await sandbox(nodeProject({ test: "node --test", lint: "true" }));
  box.write({ "add.js": "export const add = () => 0;\n" });
  const { stdout } = await box.gate();
  assertMatch(stdout, /^✓ lint +passed in [\d.]+ s +npm run lint$/m);
  assertMatch(stdout, /^✗ test +failed/m);
  assertStringIncludes(stdout, "adds two numbers");
  assertMatch(stdout, /\n(1 (passed|failed)(, )?){2} in [\d.]+ s\n$/);
});

Deno.test("--dry-run explains a project and a hook without running anything", async () => {
  await using box = await sandbox({ ...nodeProject(), ".gateignore": "dist\n" });
  const { stdout } = await box.gate(["--dry-run"]);
  for (
    const part of [box.root, "npm test", "package.json", "protected-push", ".gateignore  dist"]
  ) {
    assertStringIncludes(stdout, part);
  }
  const explain = async (event, fields) =>
    (await box.gate(["hook", "claude", "--dry-run"], {
      input: box.session().payload(event, fields),
    }))
      .stdout;
  assertMatch(await explain("Stop"), /^verify +would run$/m);
  const removal = { tool_name: "Bash", tool_input: { command: "rm add.test.js" } };
  assertMatch(await explain("PreToolUse", removal), /^test-deletion +would object/m);
  assertEquals([runs(box), await box.sh("ls -A ~")], [[], ".gitconfig"]);
});

Deno.test("init writes the detected config with its schema, and keeps an existing one", async () => {
  await using box = await sandbox(nodeProject({ test: "true", lint: "true" }));
  assertEquals((await box.gate(["init", "--dry-run"])).code, 0);
  assertEquals(box.read(".gate/config.jsonc"), undefined);
  await box.gate(["init"]);
  const config = parse(box.read(".gate/config.jsonc"));
  assertEquals(config.checks, { test: "npm test", lint: "npm run lint" });
  const { properties } = JSON.parse(box.read(`.gate/${config.$schema}`));
  assertStringIncludes(JSON.stringify(properties.gates.properties["protected-push"]), "branches");
  const { code, stderr } = await box.gate();
  assertEquals([code, stderr], [0, ""]);

  box.write({ ".gate/config.jsonc": "// Mine\n{}\n" });
  await box.gate(["init"]);
  assertEquals(box.read(".gate/config.jsonc"), "// Mine\n{}\n");
});

Deno.test("init leaves on a gate that the user's own config switches on", async () => {
  await using box = await sandbox({
    "../home/.config/gate/config.jsonc": { gates: { "require-commit": true } },
  });
  await box.gate(["init"]);
  assertMatch((await box.gate(["--dry-run"])).stdout, /require-commit +critical/);
});

Deno.test("a switch may come before the command", async () => {
  await using box = await sandbox();
  assertStringIncludes((await box.gate(["--dry-run", "install"])).stdout, "would register");
  assertEquals(await box.sh("ls -A ~"), ".gitconfig");
});

Deno.test("bad usage is one line that names the cause", async () => {
  await using box = await sandbox();
  const cases = {
    "docter": 'Unknown command "docter". Did you mean "doctor"?',
    "--jsno": 'Unknown flag "--jsno". Did you mean "--json"?',
    "nope": 'Unknown command "nope". See',
    "install --agent claude --agent=codex": "--agent can be given only once",
    "log --limit many": 'Cannot show "many" entries',
    "log --limit": "--limit needs a value",
    "status now": 'takes no argument, but got "now"',
    "trust missing": "it is no folder",
  };
  for (const [args, complaint] of Object.entries(cases)) {
    const { code, stderr } = await box.gate(args.split(" "));
    assertEquals([code, stderr.split("\n").length], [2, 2]);
    assertStringIncludes(stderr, complaint);
  }
});

Deno.test("each command has help, and bash completes it", async () => {
  await using box = await sandbox();
  const listed = (await box.gate(["--help"])).stdout.split("Commands")[1].match(/(?<=^ {2})\S+/gm);
  for (const name of listed) {
    assertStringIncludes((await box.gate([name, "--help"])).stdout, `Usage: gate ${name}`);
  }
  const complete = async (...words) => {
    const script = `eval "$("$0" completions bash)"; COMP_WORDS=(gate "$@"); COMP_CWORD=$#
      _gate; echo "\${COMPREPLY[*]}"`;
    return (await box.run(["bash", "-c", script, GATE, ...words])).stdout.trim();
  };
  assertEquals(await complete("st"), "status stats");
  assertEquals(await complete("log", "--l"), "--limit");
  assertEquals(await complete("gates", ""), "run new");
  assertEquals([await complete("gates", "run", ""), await complete("format", "")], ["", ""]);
});

Deno.test("the binary takes nothing from the Deno or Node project that it runs in", async () => {
  await using box = await sandbox({
    "deno.json": "{ not json",
    "package.json": { type: "commonjs", dependencies: { "no-such-package": "1" } },
    ".env": "GATE_REQUIRE_VERIFICATION=false\n",
    ".npmrc": "registry=http://127.0.0.1:9\n",
    ".gate/config.jsonc": { checks: { test: "false", lint: false, typecheck: false } },
  });
  const { stdout } = await box.gate(["hook", "claude"], { input: box.session().payload("Stop") });
  assertStringIncludes(JSON.parse(stdout).reason, "Tests failing");
  assertEquals(await box.sh("git status --porcelain"), "");
});

Deno.test("gate finds its own tests, lint and type check with no config", async () => {
  await using box = await sandbox({}, { tools: ["deno"] });
  const { Checks } = JSON.parse((await box.gate(["--dry-run", "--json"], { cwd: ROOT })).stdout);
  assertEquals(Checks.map(([, run]) => run).sort(), [
    "deno task lint",
    "deno task test",
    "deno task typecheck",
  ]);
});
