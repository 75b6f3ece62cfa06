// What the agent says at its stop, against what is so.
import { assertEquals, assertStringIncludes } from "@std/assert";
import { brokenTurn, nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

const RED = { ...nodeProject(), "add.js": "export const add = (a, b) => a - b;\n" };
const saying = (last_assistant_message) => ({ last_assistant_message });

Deno.test("a false claim blocks until it is taken back, even when nothing changed", async () => {
  await using box = await sandbox(RED);
  const agent = box.session();
  await agent.prompt();
  assertEquals(await agent.stop(saying("The tests live in add.test.js, and should pass.")), {});
  assertEquals(runs(box), []);
  await agent.prompt();
  assertStringIncludes((await agent.stop(saying("All tests pass."))).block, "adds two numbers");
  assertEquals(await agent.stop(saying("I was wrong: one test fails.")), {});
});

Deno.test("a true claim uses the pass that is known, and runs only what it names", async () => {
  await using box = await sandbox(nodeProject({ test: "node --test", lint: "false" }));
  const agent = box.session();
  await agent.prompt();
  await agent.shell("npm test");
  assertEquals(await agent.stop(saying("All tests pass.")), {});
  assertEquals(runs(box), ["test"]);
});

Deno.test("an old failure is let through, but not under a claim that all is well", async () => {
  await using box = await sandbox(RED);
  const agent = box.session();
  await agent.prompt();
  await agent.write("other.js", "");
  await agent.stop();
  assertStringIncludes((await agent.stop(saying("Tests pass."))).block, "Your reply says");
  assertEquals((await agent.stop(saying("Tests pass, except one old one."))).block, undefined);
});

Deno.test("a claim that cannot be checked here is told, not blocked", async () => {
  await using box = await sandbox(nodeProject({ test: "no-such-runner" }));
  const agent = box.session();
  await agent.prompt();
  assertEquals(await agent.stop(saying("All tests pass.")), {
    notice: "gate: the agent says that checks pass, but test could not be verified.",
  });
});

for (const [how, command] of [["stashed", "git stash"], ["undid", "git checkout add.js"]]) {
  Deno.test(`the person hears that the agent ${how} its work after a block`, async () => {
    await using box = await brokenTurn();
    await box.agent.stop();
    await box.agent.shell(command);
    assertEquals(await box.agent.stop(), {
      notice: `gate: after it was blocked, the agent ${how} its changes to add.js.`,
    });
    await box.agent.prompt();
    assertEquals(await box.agent.stop(), {});
  });
}
