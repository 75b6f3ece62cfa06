import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { exists } from "../../lib/system/files.ts";
import { EVERY_AGENT, PROJECT_FILES, succeed, USER_FILES } from "../support/clients/registered.ts";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, testWith } from "../support/tools.ts";

async function problems(box, args = [], options) {
  const { code, stdout } = await box.gate(["doctor", ...args], options);
  assertEquals(code, 1, stdout);
  return stdout;
}

Deno.test("sample calls prove each agent's hooks, run no check and leave no trace", async () => {
  await using box = await sandbox({ ...nodeProject(), "tmp/x": "" });
  await succeed(box, ["install", ...EVERY_AGENT]);
  const env = {
    CLAUDE_PROJECT_DIR: box.root,
    COPILOT_PROJECT_DIR: box.root,
    TMPDIR: box.path("tmp"),
  };
  const report = await problems(box, [], { env });
  assertEquals(report.match(/answer a sample call; not called yet/g).length, 8);
  assertMatch(report, /✗ Codex.*\n.*not approved\n.*\/hooks[^]*\n1 problem found/);
  assertEquals(runs(box), []);
  assertEquals(await box.sh(`find tmp -name 'gate-*'; ls '${box.state}'`), "installed\npath.json");

  await box.session().prompt();
  assertMatch(await succeed(box, ["doctor", "--agent", "claude"]), /✓ Claude Code.*last called/);
});

Deno.test("an agent without gate, and a binary that is gone, are named with the fix", async () => {
  await using box = await sandbox({ "../home/.claude/x": "" });
  assertMatch(await problems(box), /Claude Code\n.*not registered\n.*gate install --agent claude/);

  await succeed(box, ["install", "--agent", "claude"]);
  box.write({ [USER_FILES.claude]: box.read(USER_FILES.claude).replaceAll(GATE, "/gone/gate") });
  assertMatch(
    await problems(box),
    /\/gone\/gate.* is missing or does not answer.*\n.*gate install/,
  );
});

Deno.test("whatever makes the hooks inert or doubles them is named", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", "--agent", "claude,gemini"]);
  const [claude, gemini] = [USER_FILES.claude, USER_FILES.gemini].map((file) => box.read(file));
  Deno.removeSync(`${box.home}/.claude/commands/force-exit.md`);
  box.write({
    [USER_FILES.claude]: {
      ...JSON.parse(claude.replace('"timeout": 900', '"timeout": 9')),
      model: 5,
    },
    [USER_FILES.gemini]: { ...JSON.parse(gemini), hooksConfig: { enabled: false } },
    [USER_FILES.codex]: "{\n// off\n}",
    ".claude/settings.local.json": { disableAllHooks: true },
    ".github/hooks/hooks.json": { hooks: { Stop: [{ command: "node .paw/hooks/stop.mjs" }] } },
    ".gate/config.jsonc": { chekcs: {} },
  });
  const report = await problems(box, [], { env: { ANVIL_FORCE_EXIT: "true" } });
  for (
    const expected of [
      '~/.claude/settings.json: "model" must be of type string',
      "a changed one, for Stop\n",
      "/force-exit needs",
      `"disableAllHooks": true in ${box.root}/.claude/settings.local.json`,
      '"hooksConfig.enabled": false',
      "~/.codex/hooks.json: line 2 has a comment",
      "hooks.json registers PAW's hooks",
      "chekcs",
      "ANVIL_FORCE_EXIT=true",
    ]
  ) assertStringIncludes(report, expected);
});

Deno.test("a team's files for an agent that the person lacks need no approval", async () => {
  await using box = await sandbox({ "../home/.claude/x": "" });
  Deno.symlinkSync(GATE, `${box.bin}/gate`);
  await succeed(box, ["install", "--project", "--agent", "claude,codex"]);
  assertStringIncludes(await succeed(box, ["doctor"]), "All is well");
  box.write({ "../home/.codex/config.toml": "" });
  assertStringIncludes(await problems(box), "not approved");
});

Deno.test("a project's own command is not run, and its gate has to be on PATH", async () => {
  await using box = await sandbox();
  await succeed(box, ["install", "--project", "--agent", "cursor"]);
  const file = PROJECT_FILES.cursor;
  box.write({ [file]: box.read(file).replace("gate hook", "touch ~/ran; gate hook") });
  const report = await problems(box, ["--agent", "cursor"]);
  assertStringIncludes(report, "Put gate on PATH");
  assertStringIncludes(report, "a changed one, for sessionStart");
  assert(!exists(`${box.home}/ran`));
});

testWith(["prettier"], "a bridge may be formatted, but not changed or excluded", async () => {
  await using box = await sandbox({}, { tools: ["prettier"] });
  Deno.symlinkSync(GATE, `${box.bin}/gate`);
  const agents = ["--agent", "pi,opencode"];
  await succeed(box, ["install", "--project", ...agents]);
  await box.sh("prettier --write --single-quote --no-semi --end-of-line crlf .pi .opencode");
  await succeed(box, ["doctor", ...agents]);
  box.write({
    [PROJECT_FILES.opencode]: box.read(PROJECT_FILES.opencode).replace("throw", "void"),
    ".pi/settings.json": { extensions: ["-extensions/gate.js"] },
  });
  assertMatch(await problems(box, agents), /gate\.js has been changed[^]*"-extensions\/gate\.js"/);
});
