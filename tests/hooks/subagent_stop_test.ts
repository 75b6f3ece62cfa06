import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

const stopOf = (subagent, last_assistant_message = "Done.") =>
  subagent.send("SubagentStop", { last_assistant_message });

/** A session whose subagents each have a worktree of their name. */
async function withWorktrees(box, ...names) {
  const agent = box.session();
  await agent.prompt();
  for (const name of names) await box.sh(`git worktree add -q ../${name}`);
  return names.map((name) => Object.assign(agent.subagent(name), { cwd: box.path("..", name) }));
}

Deno.test("each subagent in its own worktree is held up to the cap, or until it pauses", async () => {
  await using box = await sandbox(nodeProject());
  const [stubborn, honest] = await withWorktrees(box, "a", "b");
  for (const subagent of [stubborn, honest]) await subagent.edit("add.js", "a + b", "a - b");
  for (const _ of [1, 2, 3]) {
    assertStringIncludes((await stopOf(stubborn)).block, "adds two numbers");
  }
  assertEquals(await stopOf(stubborn), {});
  assertStringIncludes((await stopOf(honest, "Not done: stuck.")).block, "adds two numbers");
  assertEquals(await stopOf(honest, "Not done: stuck."), {});
});

Deno.test("in a shared checkout no check runs, and a subagent answers for its own files", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  const [first, second] = ["a", "b"].map((name) => agent.subagent(name));
  await agent.edit("add.js", "a + b", "a - b");
  await first.edit("add.test.js", 'test("', 'test.skip("');
  await second.write("other.js", "");
  assertEquals(await stopOf(second), {});
  assertStringIncludes((await stopOf(first)).block, "add.test.js:5: skips");
  assertEquals([await stopOf(first), runs(box)], [{}, []]);
  assertStringIncludes((await agent.stop()).notice, "add.test.js:5: skips");
});
