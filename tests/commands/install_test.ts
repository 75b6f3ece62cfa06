import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { readSettings } from "../../lib/agents/setup/_settings_file.ts";
import { AGENTS } from "../../lib/agents/setup/agents.ts";
import { exists } from "../../lib/system/files.ts";
import {
  BEFORE_TOOL,
  callHook,
  EVERY_AGENT,
  hookIn,
  PROJECT_FILES,
  succeed,
  USER_FILES,
} from "../support/clients/registered.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE } from "../support/tools.ts";

const PUSH = { tool_name: "Bash", tool_input: { command: "git push origin main" } };
const registered = (box) => Object.keys(USER_FILES).filter((agent) => box.read(USER_FILES[agent]));

async function assertGuarded(box) {
  const reply = await callHook(box, USER_FILES.claude, "PreToolUse", PUSH);
  assertEquals(reply.hookSpecificOutput?.permissionDecision, "deny");
}

function copyOfGate(box, folder) {
  const path = box.path("..", folder, "gate");
  Deno.mkdirSync(box.path("..", folder), { recursive: true });
  Deno.copyFileSync(GATE, path);
  return path;
}

Deno.test("each agent gets its own shape, units and personal step", async () => {
  await using box = await sandbox();
  const output = await succeed(box, ["install", ...EVERY_AGENT]);
  assertMatch(output, /Codex.*\n.*approve gate's hooks/);
  assertMatch(output, /Gemini.*\n.*Trust each project/);
  assertEquals(hookIn(box, USER_FILES.claude, "Stop").timeout, 900);
  assertEquals(hookIn(box, USER_FILES.copilot, "agentStop").timeoutSec, 900);
  assertEquals(hookIn(box, USER_FILES.codex, "Stop").timeout, 900);
  assertEquals(hookIn(box, USER_FILES.gemini, "AfterAgent").timeout, 900_000);
  assertEquals(hookIn(box, USER_FILES.cursor, "stop").loop_limit, null);

  const matcher = new RegExp(hookIn(box, USER_FILES.claude, "PreToolUse").matcher);
  const tools = ["Bash", "Edit", "Read", "Grep", "ReadAndDelete", "mcp__fs__Read", "CronCreate"];
  assertEquals(tools.filter((tool) => !matcher.test(tool)), ["Read", "Grep"]);
});

Deno.test("the agents that are present are found, and Claude Code stands in for none", async () => {
  await using empty = await sandbox({}, { git: false });
  const noPrograms = { env: { PATH: empty.bin } };
  await succeed(empty, ["install"], noPrograms);
  assertEquals(registered(empty), ["claude"]);

  await using box = await sandbox({ "../home/.gemini/x": "", "../bin/codex": "#!/bin/sh\n" });
  const env = { PATH: box.bin, CODEX_HOME: box.path("../elsewhere") };
  await succeed(box, ["install"], { env });
  assertEquals(registered(box), ["gemini"]);
  assert(box.read("../elsewhere/hooks.json"));
});

Deno.test("a dry run and an unknown agent write nothing", async () => {
  await using box = await sandbox();
  assertStringIncludes(await succeed(box, ["install", "--dry-run", ...EVERY_AGENT]), "would");
  const { code, stderr } = await box.gate(["install", "--agent", "claude,codx"]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, 'Did you mean "codex"');
  assertEquals(await box.sh("ls -A ~"), ".gitconfig");
});

Deno.test("a file that its agent could not read is named and left as it is", async () => {
  const cases = [
    ["claude", '{\n  "model": "opus",\n  "hooks": {\n', "line 4"],
    ["claude", '{\n  // mine\n  "model": "opus"\n}', "line 2 has a comment"],
    ["gemini", '{\n  "a": 1,\n}', "line 3 follows a trailing comma"],
    ["codex", '{\n  "hooks": { "Stop": {} }\n}', 'line 2: "Stop" must be an array'],
    ["codex", "\uFEFF{}", "byte order mark"],
    ["cursor", "[]", "must be an object"],
    ["claude", new Uint8Array([0xff, 0xfe, 0x7b, 0, 0x7d, 0]), "not UTF-8"],
  ];
  for (const [agent, content, cause] of cases) {
    await using box = await sandbox({ [USER_FILES[agent]]: content }, { git: false });
    const before = Deno.readFileSync(box.path(USER_FILES[agent]));
    const { code, stderr } = await box.gate(["install", "--agent", `${agent},copilot`]);
    assertEquals(code, 1);
    assertStringIncludes(stderr, USER_FILES[agent].replace("../home", "~"));
    assertStringIncludes(stderr, cause);
    assertEquals(Deno.readFileSync(box.path(USER_FILES[agent])), before);
    assert(box.read(USER_FILES.copilot), "the other agents are still registered");
  }
});

Deno.test("any path works, a new one replaces it, and a deleted one locks nobody out", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", ...EVERY_AGENT]);
  box.gateCommand = [copyOfGate(box, `it's "my" $HOME \${x} \`é`)];
  await succeed(box, ["install", ...EVERY_AGENT]);
  await assertGuarded(box);

  Deno.removeSync(box.gateCommand[0]);
  for (const [agent, file] of Object.entries(USER_FILES)) {
    assertEquals(readSettings(box.path(file)).hooks[BEFORE_TOOL[agent]].length, 1);
    assertEquals(await callHook(box, file, BEFORE_TOOL[agent], PUSH), {});
  }
});

Deno.test("hooks outlive the version that a symlink pointed to", async () => {
  await using box = await sandbox();
  const link = box.path("../gate");
  Deno.symlinkSync(copyOfGate(box, "versions/1"), link);
  box.gateCommand = [link];
  await succeed(box, ["install"]);
  await box.sh("cd .. && mv versions/1 versions/2 && ln -sf versions/2/gate gate");
  await assertGuarded(box);
  assertStringIncludes(await succeed(box, ["install"]), "already registered");
});

Deno.test("a project's files hold no personal path and do nothing without gate", async () => {
  await using box = await sandbox({ "src/a.txt": "" });
  await succeed(box, ["install", "--project"], { cwd: "src" });
  assertEquals(registered(box), []);
  for (const [agent, file] of Object.entries(PROJECT_FILES)) {
    assert(!box.read(file).includes(GATE) && !box.read(file).includes(box.folder));
    const withoutGate = { env: { PATH: box.bin } };
    assertEquals(await callHook(box, file, BEFORE_TOOL[agent], PUSH, withoutGate), {});
  }
  Deno.symlinkSync(GATE, `${box.bin}/gate`);
  assert((await callHook(box, PROJECT_FILES.codex, "PreToolUse", PUSH)).hookSpecificOutput);

  assertEquals((await box.gate(["install", "--project"], { cwd: "../home" })).code, 2);
  assert(!exists(`${box.home}/.github`));
});

Deno.test("a script of the person's own is never taken for gate's bridge", async () => {
  await using box = await sandbox({ [USER_FILES.pi]: "export default () => {};\n" });
  const { code, stderr } = await box.gate(["install", "--agent", "pi"]);
  assertEquals(code, 1);
  assertStringIncludes(stderr, "gate.js: it is a file of your own");
  await succeed(box, ["uninstall"]);
  assertEquals(box.read(USER_FILES.pi), "export default () => {};\n");
});

Deno.test("a teammate without gate is told once, by each agent that can show a notice", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", "--project"]);
  for (const { id, events } of AGENTS) {
    const event = Object.keys(events).find((name) => events[name] === "session-start");
    const start = () => box.sh(hookIn(box, PROJECT_FILES[id], event).command);
    const replies = (await start()).split("\n").map((line) => JSON.parse(line));
    assertEquals(/not on PATH/.test(Object.values(replies[0]).join()), id !== "cursor", id);
    assertEquals(await start(), "{}");
  }
});
