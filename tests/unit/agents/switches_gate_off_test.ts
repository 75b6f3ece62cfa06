import { assert, assertEquals } from "@std/assert";
import { mayBeSettings } from "../../../gates/person_only/may_concern_gate.ts";
import { bridgeText } from "../../../lib/agents/setup/_bridge_file.ts";
import { wantedEntries } from "../../../lib/agents/setup/_entries.ts";
import { addEntries } from "../../../lib/agents/setup/_merge_entries.ts";
import { AGENTS } from "../../../lib/agents/setup/agents.ts";
import { settingsGuard } from "../../../lib/agents/setup/settings_guard.ts";

const guard = settingsGuard();
const files = guard.files("/project");

function switchesOff(file, before, after) {
  assert(files.includes(`/project/${file}`), file);
  const text = (value) => value && typeof value === "object" ? JSON.stringify(value) : value;
  return guard.switchesOff(`/project/${file}`, text(before), text(after));
}

Deno.test("removing, altering or spoiling gate's entries switches it off, in every agent", () => {
  for (const agent of AGENTS.filter(({ bridge }) => !bridge)) {
    const { file: { project: file }, preamble } = agent;
    const { text } = addEntries(undefined, { wanted: wantedEntries(agent, "project"), preamble });
    const spoilt = [
      null,
      undefined,
      "{}",
      text.slice(0, -3),
      text.replace(/("timeout\w*": )\d+/, "$11"),
      text.replace("gate hook", "true hook"),
    ];
    for (const after of spoilt) assert(switchesOff(file, text, after), `${file}: ${after}`);

    const settings = JSON.parse(text);
    Object.values(settings.hooks)[0].push({ command: "theirs" });
    assertEquals(switchesOff(file, text, settings), false, file);
    assertEquals(switchesOff(file, null, text), false, file);
  }
});

Deno.test("any change to a bridge switches gate off", () => {
  for (const agent of AGENTS.filter(({ bridge }) => bridge)) {
    const text = bridgeText(agent.bridge, wantedEntries(agent, "project"));
    for (const after of [null, "", text.replace("/bin/sh", "/bin/true")]) {
      assert(switchesOff(agent.file.project, text, after), agent.id);
    }
    assertEquals(switchesOff(agent.file.project, null, text), false);
    assert(mayBeSettings(`/project/${agent.file.project}`));
  }
});

Deno.test("a new switch in any settings file counts, and other edits do not", () => {
  const local = ".claude/settings.local.json";
  const cases = [
    [true, local, null, { disableAllHooks: true }],
    [true, local, {}, { env: { GATE_REQUIRE_VERIFICATION: "false" } }],
    [true, local, { env: { ANVIL_FORCE_EXIT: "false" } }, { env: { ANVIL_FORCE_EXIT: "true" } }],
    [true, ".github/copilot/settings.json", null, { disableAllHooks: true }],
    [true, ".gemini/settings.json", {}, { hooksConfig: { enabled: false } }],
    [true, ".gemini/settings.json", {}, '// off\n{"hooksConfig":{"disabled":["gate"]}}'],
    [true, ".codex/config.toml", "", "[features]\nhooks = false\n"],
    [true, ".codex/config.toml", '[hooks.state.a]\ntrusted_hash = "x"\n', ""],
    [false, ".codex/config.toml", "", 'model = "x"\n'],
    [false, local, null, { permissions: { allow: ["Bash"] }, env: { ANVIL_IP_ADDR: "::1" } }],
    [false, local, { disableAllHooks: true }, { disableAllHooks: true, model: "x" }],
    [false, local, { disableAllHooks: true }, null],
    [true, local, {}, { enabledPlugins: { "gate@gate": false } }],
    [true, local, { enabledPlugins: { "gate@gate": true } }, {}],
    [false, local, {}, { enabledPlugins: { "gate@gate": true, "other@gate": false } }],
    [false, local, {}, "{"],
    [false, local, {}, { env: { ANVIL_REQUIRE_VERIFICATION: "true", GATE_FORCE_EXIT: "0" } }],
    [false, local, {}, { env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: 20 } }],
    [true, local, {}, { env: { CLAUDE_CODE_STOP_HOOK_BLOCK_CAP: "1" } }],
    [true, local, {}, { env: { GATE_HOME: "/a_CAP=0" } }],
  ];
  for (const [expected, ...change] of cases) {
    assertEquals(switchesOff(...change), expected, JSON.stringify(change));
  }
});
