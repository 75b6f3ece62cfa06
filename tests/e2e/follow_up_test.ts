// A failure outside the related tests, with the real Claude Code client.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { followUps, manyTests } from "../checks/_many_tests.ts";
import { runClaude } from "../support/clients/claude.ts";
import { claudeInTerminal } from "../support/clients/claude_terminal.ts";
import { succeed } from "../support/clients/registered.ts";
import { testWith } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";

const replace = (from, to) => ({
  tool: "Bash",
  input: { command: `sed -i.bak s/${from}/${to}/ src/m0.js && rm src/m0.js.bak` },
});
const SCRIPT = [replace("plain", "fancy"), { text: "Done." }, replace("fancy", "plainer"), {
  text: "Mended.",
}];
const outcomes = (box) => box.log().flatMap(({ outcome }) => outcome ?? []);

async function installed() {
  const box = await manyTests();
  await succeed(box, ["install", "--agent", "claude"]);
  return box;
}

testWith(["claude", "python3"], "in a terminal, the follow-up brings the agent back", async () => {
  await using box = await installed();
  await using terminal = claudeInTerminal(box, SCRIPT, [
    "Reword it",
    "--permission-mode",
    "default",
    "--allowedTools",
    "Bash",
  ]);
  await terminal.shows("test (1 of 14 test files) passed");
  await terminal.shows("Mended.");
  assertStringIncludes(terminal.requests[2].text, "src/far.test.js");
  await eventually(() => followUps(box).length === 2);
  assertEquals(followUps(box), ["follow-up: test failed", "follow-up: test passed"]);
  assertEquals(outcomes(box), ["partial", "partial"]);
});

testWith(["claude"], "headless, the same failure blocks the stop", async () => {
  await using box = await installed();
  const { requests } = await runClaude(box, SCRIPT);
  assert(/cannot exit[^]*src\/far\.test\.js/.test(requests[2].text), requests[2].text);
  assertEquals([outcomes(box), followUps(box)], [["blocked", "fixed"], []]);
});
