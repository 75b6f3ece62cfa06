import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";
import { fillMemory, isOnDisk, listed, recalled, withMemory } from "./_support.ts";

const RULE = "Never deploy on Fridays.";

Deno.test("nothing is saved until the person turns memory on", async () => {
  await using box = await sandbox({ ".gate/config.jsonc": { memory: { enabled: true } } });
  await box.session().prompt(RULE);
  assert(!await isOnDisk(box, "Fridays"));
});

Deno.test("a memory comes back once a session, in its project and its worktrees", async () => {
  await using box = await withMemory();
  await box.sh("git worktree add -q ../worktree");
  await box.initRepository("../other");
  const first = box.session();
  const { notice, context } = await first.prompt(`Tidy up. ${RULE}`);
  assertStringIncludes(notice, `remembered for this project: "${RULE}"`);
  assertEquals(context, undefined);
  assertEquals(await recalled(first, "deploy it"), []);

  const second = box.session();
  assertEquals(await second.prompt("Rename the helper"), {});
  assertEquals(await recalled(second, "deploy it"), [RULE]);
  assertEquals(await recalled(second, "deploy it"), []);
  assertEquals(await recalled(box.session({ cwd: "../worktree" }), "deploy it"), [RULE]);
  assertEquals(await recalled(box.session({ cwd: "../other" }), "deploy it"), []);

  const global = "Remember globally that deploys need a ticket.";
  assertStringIncludes((await second.prompt(global)).notice, "for all projects");
  assertEquals(await recalled(box.session({ cwd: "../other" }), "deploy it"), [global]);
});

Deno.test("secrets and text that is not the person's never reach the disk", async () => {
  await using box = await withMemory();
  const agent = box.session();
  assertEquals(await agent.prompt("Remember that the password is zebra9."), {
    notice: "gate: a sentence was not remembered: it looks as if it holds a secret.",
  });
  await agent.subagent("a1").prompt("Always feed the zebra.");
  await agent.prompt("<task-notification>\nAlways feed the zebra.\n</task-notification>");
  assert(!await isOnDisk(box, "zebra"));
});

Deno.test("sessions that save at once lose and double nothing", async () => {
  await using box = await withMemory();
  const rules = ["tabs", "yarn", "jest", "tabs", "vite", "yarn"].map((word) =>
    `Never use ${word}.`
  );
  await Promise.all(rules.map((rule) => box.session().prompt(rule)));
  assertEquals((await listed(box)).map(({ text }) => text).sort(), [...new Set(rules)].sort());
});

Deno.test("the right memory is found among 10,000 and a damaged line", async () => {
  await using box = await withMemory();
  await box.session().prompt(RULE);
  await fillMemory(box, 10_000);
  assertEquals((await recalled(box.session(), "deploy the service on Friday"))[0], RULE);
  assertEquals((await recalled(box.session(), "the billing service")).length, 5);
});

Deno.test("a store that cannot be written is reported, and the turn goes on", async () => {
  await using box = await withMemory();
  box.write({ [`${box.state}/memory`]: "a file in the way" });
  const { notice, block } = await box.session().prompt(RULE);
  assertStringIncludes(notice, "not remembered");
  assertStringIncludes(notice, "is not writable");
  assertEquals(block, undefined);
});
