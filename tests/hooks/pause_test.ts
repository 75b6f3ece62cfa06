import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { checkedProject, playTurn } from "../checks/_checked_project.ts";
import { brokenTurn } from "../support/projects.ts";

const ATTENDED = { env: { CLAUDE_CODE_SESSION_ATTENDED: "1" } };
const saying = (last_assistant_message) => ({ last_assistant_message });
const NOT_DONE = saying("**Not done:** the test fails, as you asked.");
const QUESTION = saying("The test is not passing. Should a negative sum throw?");

Deno.test("after one block, a reply that says so goes through, and the fix is still owed", async () => {
  await using box = await brokenTurn();
  const { agent } = box;
  assertStringIncludes((await agent.stop(NOT_DONE)).block, 'begin your reply with "Not done:"');
  const { block, notice } = await agent.stop(NOT_DONE);
  assertEquals([block, box.log().at(-1).outcome], [undefined, "paused"]);
  assertStringIncludes(notice, "Still failing: test (npm test)");

  await agent.prompt("Why does it fail?");
  assertEquals(await agent.stop(), {});
  await agent.prompt("Carry on");
  await agent.write("README.md", "Unrelated\n");
  for (const _ of [1, 2]) assertStringIncludes((await agent.stop()).block, "Tests failing");
  await agent.edit("add.js", "a - b", "a + b");
  assertEquals([(await agent.stop()).block, box.log().at(-1).outcome], [undefined, "fixed"]);
});

Deno.test("a question goes through only to a person, on the same content, claiming nothing", async () => {
  await using unattended = await brokenTurn();
  await unattended.agent.stop();
  assert((await unattended.agent.stop(QUESTION)).block);

  await using box = await brokenTurn({ stop: { maxBlocks: 7 } }, ATTENDED);
  await box.agent.stop();
  assert((await box.agent.stop(saying("All tests pass. Anything else?"))).block);
  await box.agent.edit("add.js", "a - b", "a * b");
  assert((await box.agent.stop(QUESTION)).block);
  assertEquals([(await box.agent.stop(QUESTION)).block, box.log().at(-1).outcome], [
    undefined,
    "paused",
  ]);
});

Deno.test("stop.pause turns it off", async () => {
  await using box = await brokenTurn({ stop: { pause: false } });
  assert(!(await box.agent.stop()).block.includes("Not done"));
  assert((await box.agent.stop(NOT_DONE)).block);
});

Deno.test("a force exit belongs to the session in which it was typed", async () => {
  await using box = await brokenTurn();
  const other = box.session();
  await other.send("UserPromptExpansion", { command_name: "force-exit", command_args: "flaky" });
  assert((await box.agent.stop()).block);
  assertStringIncludes((await other.stop()).notice, "Force exit");
});

Deno.test("a pause on the content that was blocked runs nothing again", async () => {
  await using box = await checkedProject(
    "test ! -s notes.txt || { echo run | tee -a $HOME/../runs; exit 1; }",
  );
  const { agent, block } = await playTurn(box);
  assert(block);
  assertStringIncludes((await agent.stop(NOT_DONE)).notice, "Still failing: test");
  assertEquals(box.read("../runs"), "run\n");
});
