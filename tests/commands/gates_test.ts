import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { badWordGate, gatedProject, pawProject } from "../enforce/_support.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith, tool } from "../support/tools.ts";

testWith(["tsc"], "gates new writes a gate that works and type-checks", async () => {
  await using box = await sandbox({ "lib/a.ts": "export {};\n" });
  assertMatch((await box.gate(["gates", "run"])).stderr, /no gates of its own/);
  assertEquals((await box.gate(["gates", "new", "mine"], { cwd: "lib" })).code, 0);
  await box.sh(`'${tool("tsc")}' --noEmit --strict --target es2022 .gate/gates/mine.gate.ts`);
  assertEquals((await box.gate(["gates", "run"])).code, 0);

  box.write({ "lib/a.ts": "debugger;\n" });
  const { code, stdout } = await box.gate(["gates", "run"]);
  assertEquals(code, 1);
  assertStringIncludes(stdout, "critical lib/a.ts:1 [mine:debugger]");
  assertMatch((await box.gate(["gates", "new", "mine"])).stderr, /already exists/);
  assertMatch((await box.gate(["gates", "new", "../x"])).stderr, /expected letters/);
});

Deno.test("gates run checks the files named, and a broken gate is no pass", async () => {
  await using box = await gatedProject({ "sub/c.ts": "BAD\n" }, { git: false });
  const codeOf = async (args, cwd = ".") =>
    (await box.gate(["gates", "run", ...args], { cwd })).code;
  assertEquals([await codeOf(["a.ts"]), await codeOf(["c.ts"], "sub"), await codeOf([])], [
    0,
    1,
    1,
  ]);
  assertEquals([await codeOf(["absent.ts"]), await codeOf(["../home"])], [2, 2]);
  box.write({ "huge.ts": "BAD\n".repeat(2 ** 21) });
  assertEquals(await codeOf(["huge.ts"]), 2);
  box.write({ ".gate/gates/broken.gate.ts": "{{" });
  assertEquals(await codeOf(["a.ts"]), 2);
});

testWith(["python3"], "a full run of PAW's gates keeps to src and to the ignore file", async () => {
  const debugging = ["src/x.test.ts", "src/generated/y.ts", "tools/z.ts"];
  await using box = await pawProject({
    ...Object.fromEntries(debugging.map((name) => [name, "debugger;\n"])),
    "src/e.py": "except:\n",
  });
  const { findings } = JSON.parse((await box.gate(["gates", "run", "--json"])).stdout);
  assertEquals(findings.map(({ file, critical }) => [file, critical]), [
    ["src/e.py", false],
    ["src/x.test.ts", true],
  ]);
});

Deno.test("gates lists every gate with its state here", async () => {
  await using box = await gatedProject({
    ".gate/gates/soft.gate.ts": badWordGate({ id: "gentle", severity: "warning" }),
    ".gate/gates/broken.gate.ts": "{{",
    ".gate/plugins/stop/p.ts": "",
    ".gate/plugins/PreToolUse/q.ts": "",
    ".gate/config.jsonc": { gates: { "no-bad": false, "test-deletion": "ask" } },
  });
  const { stdout } = await box.gate(["gates"]);
  const rows = [
    "test-deletion +ask",
    "no-bad +off",
    "gentle +warning",
    "broken +broken",
    "p.ts +plugin",
    "PreToolUse +cannot run.* pre-tool-use",
  ];
  for (const row of rows) assertMatch(stdout, new RegExp(row));
});

Deno.test("a severity that gate does not know blocks, and a finding can be plain text", async () => {
  await using box = await gatedProject({
    ".gate/gates/loose.gate.ts":
      'export const gate = { severity: "error", check: () => ({ findings: ["Too loose."] }) };',
  });
  assertMatch(
    (await box.gate(["gates", "run", "a.ts"])).stdout,
    /^critical a.ts .loose. Too loose/,
  );
});
