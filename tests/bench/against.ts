// This build beside another, each in a sandbox of its own so that they share no state or worker.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { table } from "../../lib/commands/cli/table.ts";
import { GATE } from "../support/tools.ts";
import { functions, installedIn, largeSource, untidyEdits, withPrettier } from "./fixtures.ts";
import { race } from "./measure.ts";

const ROUNDS = 60;
const QUICK = { "a.txt": "a\n", ".gate/config.jsonc": { checks: { test: "true" } } };
const OWN_GATE = {
  ".gate/gates/own.gate.ts": "export const gate = { check: () => ({ findings: [] }) };\n",
};

const silent = (result) => assertEquals(result, { code: 0, stdout: "", stderr: "" });
const denies = ({ stdout }) => assertStringIncludes(stdout, '"permissionDecision":"deny"');
const bash = (command) => ({ tool_name: "Bash", tool_input: { command }, tool_response: {} });

/** A row gives the project's files, the event, and a contender for a session in that project. */
function hook(event, fields, verify = silent) {
  return [QUICK, event, (agent) => ({ input: agent.payload(event, fields), verify })];
}

function stop(outcome, playTurn) {
  return [QUICK, "Stop", (agent) => ({
    input: agent.payload("Stop", { stop_hook_active: false }),
    async prepare(round) {
      await agent.prompt();
      await playTurn?.(agent, round);
    },
    verify: () => assertEquals(agent.box.log().at(-1).outcome, outcome),
  })];
}

function edit(files) {
  return [files, "PostToolUse", (agent) => ({
    input: agent.payload("PostToolUse", {
      tool_name: "Write",
      tool_input: { file_path: agent.box.path("a.txt") },
      tool_response: { originalFile: "a\n" },
    }),
    prepare: (round) => agent.box.write({ "a.txt": `${round}\n` }),
    verify: silent,
  })];
}

function format(file, source) {
  return [withPrettier(file, source), "PostToolUse", ({ box }) => untidyEdits(box, file)];
}

export async function compareWith(other) {
  const cases = {
    "Before a harmless command": hook("PreToolUse", bash("ls -la src | head")),
    "Before a git command": hook("PreToolUse", bash("git status --short && git diff > /dev/null")),
    "Before a denied push": hook("PreToolUse", bash("git push --force origin main"), denies),
    "After a command": hook("PostToolUse", bash("ls")),
    "A prompt": hook("UserPromptSubmit", { prompt: "Go" }),
    "A stop with nothing changed": stop("unchanged"),
    "A stop after an edit": stop("passed", (agent, round) => agent.write("a.txt", `${round}\n`)),
    "After an edit with no formatter": edit(QUICK),
    "After an edit with a project gate": edit({ ...QUICK, ...OWN_GATE }),
    "Formatting 100 lines": format("src/edited.ts", functions(10)),
    "Formatting 10,000 lines": format("src/edited.js", largeSource()),
  };
  const rows = [["median ms", "this", "other", "this ÷ other"]];
  for (const [title, [files, event, contenderFor]] of Object.entries(cases)) {
    await using boxes = new AsyncDisposableStack();
    const contenders = [];
    for (const [name, binary] of Object.entries({ own: GATE, other })) {
      const home = boxes.use(await installedIn(files, { binary }));
      boxes.defer(() => home.gate(["uninstall"]));
      const agent = home.session();
      await agent.prompt();
      contenders.push({ name, home, command: home.hook(event), ...await contenderFor(agent) });
    }
    const times = await race(undefined, contenders, ROUNDS);
    const [ours, theirs] = [times.own.median, times.other.median];
    rows.push([title, ours.toFixed(1), theirs.toFixed(1), (ours / theirs).toFixed(2)]);
  }
  console.log(`\nBeside ${other}\n${table(rows, { alignRight: [1, 2, 3] })}`);
}
