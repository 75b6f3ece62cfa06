import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { readConfigFile } from "../../lib/config/apply_file.ts";
import { brokenTurn } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

const USER = "../home/.config/gate/config.jsonc";
const PROJECT = ".gate/config.jsonc";

async function commandsIn(box) {
  const { stdout, stderr } = await box.gate(["--json"]);
  assertEquals(stderr, "");
  return Object.fromEntries(JSON.parse(stdout).checks.map(({ name, run }) => [name, run]));
}

Deno.test("the project's config overrides the user's", async () => {
  await using box = await sandbox({
    [USER]: { checks: { a: "echo user", b: "echo user", c: "echo user", d: "echo user" } },
    [PROJECT]: { checks: { b: "echo project", c: false, d: { timeout: 5 } } },
  });
  assertEquals(await commandsIn(box), { a: "echo user", b: "echo project", d: "echo user" });
});

Deno.test("a huge timeout does not fire at once", async () => {
  await using box = await sandbox({
    [PROJECT]: { checks: { a: { run: "sleep 0.2", timeout: 3e6 } } },
  });
  assertEquals((await box.gate()).code, 0);
});

Deno.test("a config reads the same with a BOM, CRLF, comments and trailing commas", async () => {
  const text = '\uFEFF// Ours\r\n\r\n{ "checks": { /* fast */ "a": "true", },\r\n}\r\n';
  await using box = await sandbox({ [PROJECT]: text, [USER]: "// Nothing yet\n" });
  assertEquals(await commandsIn(box), { a: "true" });
});

Deno.test("a mistake is named with its file, line and nearest valid key", async () => {
  await using box = await sandbox();
  const mistakes = {
    '{\n"chekcs": {}}': ':2: "chekcs": unknown key. Did you mean "checks"?',
    '{"checks": {"a": {\n\n"timout": 1}}}':
      ':3: "checks.a.timout": unknown key. Did you mean "timeout"?',
    '{"gates": {"require-comit": true}}': 'unknown gate. Did you mean "require-commit"?',
    '{"gates": {"protected-push": {"branch": []}}}': 'Did you mean "branches"?',
    '{"stop": {"maxBlocks": "3"}}': '"stop.maxBlocks": expected number, not "3"',
    '{"stop": {"maxBlocks": 0}}': "expected a number above 0",
    '{"format": {"when": "save"}}': 'expected "edit" | "stop" | "never", not "save"',
    '{"checks": ["npm test"]}': '"checks.0": expected an object',
    '{"hooks": {"Stop": [{"name": "a"}]}}': '"hooks.Stop.0": needs "script"',
    '{"memory": {"enabled": true}}': '"memory": can be set only in',
    '{\n"checks": {\n"a": "b"\n"c": "d"}}': ":4: comma expected",
    "[]": ":1: expected an object",
    "{\0}\0": "expected UTF-8 text",
    ["[".repeat(100_000)]: "nested too deeply",
    [`{}${" ".repeat(2 ** 20)}`]: "at most 1 MB",
  };
  for (const [text, complaint] of Object.entries(mistakes)) {
    box.write({ [PROJECT]: text });
    const { stderr } = await box.gate(["status"]);
    assertStringIncludes(stderr, box.path(PROJECT));
    assertStringIncludes(stderr, complaint);
  }
});

Deno.test("a misspelt gate is told from a project's own", async () => {
  await using box = await sandbox({ ".gate/gates/a.gate.ts": 'const id = "no-console-logs";' });
  const cases = [
    [USER, "require-comit", true],
    [USER, "no-raw-env", false],
    [PROJECT, "require-comit", true],
    [PROJECT, "no-raw-env", false],
    [PROJECT, "no-console-logs", false],
  ];
  for (const [file, id, refused] of cases) {
    box.write({ [USER]: {}, [PROJECT]: {}, [file]: { gates: { [id]: true } } });
    const { stderr } = await box.gate(["status"]);
    assertEquals([file, id, stderr.includes("unknown gate")], [file, id, refused]);
  }
});

Deno.test("a broken config is reported once, and what is detected still applies", async () => {
  await using box = await brokenTurn('{ "checks": { "test": false }, ');
  assertStringIncludes((await box.agent.stop()).block, "Tests failing");
  const agent = box.session();
  assertStringIncludes((await agent.prompt()).notice, "ignoring the config in");
  assertEquals(await agent.prompt(), {});
});

Deno.test("any JSON is accepted or refused with its file and line", async () => {
  await using box = await sandbox({}, { git: false });
  const key = fc.constantFrom(
    "checks",
    "gates",
    "format",
    "use",
    "run",
    "hooks",
    "Stop",
    "__proto__",
  );
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      fc.jsonValue({ maxDepth: 1 }),
      fc.dictionary(key, tie("value"), { maxKeys: 2 }),
    ),
  }));
  await fc.assert(
    fc.property(value, (json) => {
      box.write({ [PROJECT]: JSON.stringify(json) });
      try {
        readConfigFile(box.path(PROJECT), []);
      } catch (error) {
        assert(error.message.startsWith(`${box.path(PROJECT)}:1: `), error.stack);
      }
    }),
    { seed: 2027, numRuns: 500 },
  );
});
