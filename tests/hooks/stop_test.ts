import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

Deno.test("a broken test blocks the stop until it is fixed", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b", "a - b");
  const { block, notice } = await agent.stop();
  assertEquals(block.split("\n")[0], "❌ Tests failing - cannot exit");
  assertStringIncludes(block, "adds two numbers");
  assertStringIncludes(block, "Esc, then /force-exit");
  assertStringIncludes(notice, "`npm test`");

  await agent.edit("add.js", "a - b", "b + a");
  assertEquals(await agent.stop(), {});
  assertEquals(box.log().at(-1).outcome, "fixed");
});

Deno.test("a turn that changes nothing runs no check", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt("What does add do?");
  await agent.shell("cat add.js");
  assertEquals(await agent.stop(), {});
  assertEquals(runs(box), []);
});
