import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, ROOT } from "../support/tools.ts";

const PUSH = { tool_name: "Bash", tool_input: { command: "git push origin main" } };

Deno.test("a hook answers although its caller leaves stdin open", async () => {
  await using box = await sandbox();
  const child = box.spawn([GATE, "hook", "claude"]);
  const writer = child.stdin.getWriter();
  // The padding is more than a pipe holds, so the hook has read part of it before the end is sent.
  const fields = { ...PUSH, padding: "}".repeat(300_000) };
  const payload = new TextEncoder().encode(box.session().payload("PreToolUse", fields));
  await writer.write(payload.subarray(0, -1));
  await writer.write(payload.subarray(-1));
  const { code, stdout } = await child.output();
  await writer.close().catch(() => {});
  assertEquals(code, 0);
  assertStringIncludes(new TextDecoder().decode(stdout), '"deny"');
});

Deno.test("a payload that cannot be read denies nothing, and is logged and told", async () => {
  await using box = await sandbox();
  const inputs = {
    "": "not JSON",
    '{"a":': "not JSON",
    [`"${"}".repeat(33 * 2 ** 20)}"`]: "over 32 MB",
  };
  for (const [input, cause] of Object.entries(inputs)) {
    const { code, stdout } = await box.gate(["hook", "claude", "PreToolUse"], { input });
    assertEquals([code, Object.keys(JSON.parse(stdout))], [0, ["systemMessage"]]);
    assertStringIncludes(box.log().at(-1).message, cause);
  }
});

Deno.test("a payload reads the same with a BOM and CRLF", async () => {
  await using box = await sandbox();
  const pretty = JSON.stringify(JSON.parse(box.session().payload("PreToolUse", PUSH)), null, 2);
  const input = `\uFEFF${pretty.replaceAll("\n", "\r\n")}\r\n`;
  assertStringIncludes((await box.gate(["hook", "claude"], { input })).stdout, '"deny"');
});

Deno.test("run from source on current Deno, gate guards, formats, gates and blocks", async () => {
  await using box = await sandbox({
    ...nodeProject(),
    ".prettierrc": "{}\n",
    ".gate/gates/a.gate.ts": `export const gate = { id: "a", appliesTo: [".js"], check: () =>
      ({ severity: "warning", findings: [{ file: "add.js", rule: "r", message: "Seen" + Math.random() }] }) };`,
  });
  box.linkPackages(["prettier"]);
  const info = new Deno.Command(Deno.execPath(), { args: ["info", "--json"] }).outputSync();
  box.env.DENO_DIR = JSON.parse(new TextDecoder().decode(info.stdout)).denoDir;
  box.gateCommand = [
    Deno.execPath(),
    "run",
    "-qA",
    "--config",
    `${ROOT}/deno.json`,
    `${ROOT}/main.ts`,
  ];
  const agent = box.session();
  await agent.prompt();
  assertStringIncludes((await agent.before("Bash", PUSH.tool_input)).deny, "main");
  assertStringIncludes((await agent.edit("add.js", "a + b", "a-b")).context, "Seen");
  assertEquals(box.read("add.js"), "export const add = (a, b) => a - b;\n");
  assertStringIncludes((await agent.stop()).block, "adds two numbers");
  await agent.edit("add.js", "a - b", "b + a");
  assertEquals((await agent.stop()).block, undefined);
});
