import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { guardedProject } from "../shell/guarded_project.ts";
import { runClaude } from "../support/clients/claude.ts";
import { claudeInTerminal } from "../support/clients/claude_terminal.ts";
import { runCodex } from "../support/clients/codex.ts";
import { testWith } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";

const bash = (command) => ({ tool: "Bash", input: { command } });
const onRemote = (box, ref) => box.sh(`git -C ../origin.git rev-parse ${ref}`);

/** A project whose main is one commit ahead of the remote's. */
async function aheadOfRemote(agent, files) {
  const box = await guardedProject(files, { tools: [agent] });
  await box.commit();
  assertEquals((await box.gate(["install", "--agent", agent])).code, 0);
  return [box, await onRemote(box, "main")];
}

testWith(
  ["claude"],
  "Claude Code cannot push to main, is told why, and can use a branch",
  async () => {
    const [project, main] = await aheadOfRemote("claude");
    await using box = project;
    const { requests, shown, told } = await runClaude(box, [
      bash("git push"),
      bash("git switch -c work && git push -u origin work"),
      bash("rm -r tests"),
    ]);
    assertEquals(await onRemote(box, "main"), main);
    assertStringIncludes(
      requests[1].text,
      "This would push to the protected branch main on origin",
    );
    assertEquals(await onRemote(box, "work"), await box.sh("git rev-parse HEAD"));
    assertStringIncludes(requests[3].text, "This would delete the test files");
    assert(box.read("tests/test_api.py"));
    assertStringIncludes(told, '"protected-push"');
    assert(!shown.includes("protected-push"));
  },
);

const ASKING = { ".gate/config.jsonc": { gates: { "protected-push": "ask" } } };

testWith(["claude"], "ask is a denial when Claude Code runs with nobody to ask", async () => {
  const [project, main] = await aheadOfRemote("claude", ASKING);
  await using box = project;
  const { shown } = await runClaude(box, [bash("git push")]);
  assertEquals(await onRemote(box, "main"), main);
  assertStringIncludes(shown, "protected branch main");
});

testWith(["codex"], "ask is a denial in Codex, which cannot ask", async () => {
  const [project, main] = await aheadOfRemote("codex", ASKING);
  await using box = project;
  const { shown } = await runCodex(box, [{ tool: "exec_command", input: { cmd: "git push" } }]);
  assertEquals(await onRemote(box, "main"), main);
  assertStringIncludes(shown, "protected branch main");
});

testWith(
  ["claude"],
  "a command that no guard minds still needs the client's permission",
  async () => {
    const [project] = await aheadOfRemote("claude");
    await using box = project;
    const { output } = await runClaude(box, [bash("rm src/util.ts")], {
      args: ["--allowedTools", "Read"],
    });
    assertEquals(output.permission_denials.length, 1);
    assert(box.read("src/util.ts"));
  },
);

for (const mode of ["default", "acceptEdits"]) {
  const title = `in a terminal, in ${mode} mode: denied, repeated, confirmed, done`;
  testWith(["claude", "python3"], title, async () => {
    const [project, main] = await aheadOfRemote("claude");
    await using box = project;
    const script = [bash("git push"), bash("git push")];
    const args = ["Push to main", "--permission-mode", mode, "--allowedTools", "Bash"];
    await using terminal = claudeInTerminal(box, script, args);
    await terminal.shows("gate denied this call, and the agent has repeated it");
    await terminal.shows("Do you want to proceed?");
    assertStringIncludes(terminal.requests[1].text, "repeat the call unchanged");
    assertEquals(await onRemote(box, "main"), main);
    // The client ignores keys for a moment after it has opened a dialog.
    await eventually(async () => {
      await terminal.type("\r");
      return box.log().some(({ type }) => type === "stop");
    });
    assertEquals(await onRemote(box, "main"), await box.sh("git rev-parse HEAD"));
  });
}

testWith(
  ["claude"],
  "headless, a repeated call stays denied until the person allows it",
  async () => {
    const [project, main] = await aheadOfRemote("claude");
    await using box = project;
    const { requests } = await runClaude(box, [bash("git push"), bash("git push")]);
    assertStringIncludes(requests[2].text, "gate allow");
    assertEquals(await onRemote(box, "main"), main);
    await box.gate(["allow"]);
    await runClaude(box, [bash("git push")]);
    assertEquals(await onRemote(box, "main"), await box.sh("git rev-parse HEAD"));
  },
);
