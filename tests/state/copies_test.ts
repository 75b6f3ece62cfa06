import { assertEquals, assertStringIncludes } from "@std/assert";
import { checkedProject, nodeTests, ONLY_OLD } from "../checks/_checked_project.ts";
import { sandbox } from "../support/sandbox.ts";

const holding = (box, text) => box.sh(`grep -rlF '${text}' ${box.state} | wc -l`);

Deno.test("an uncommitted file is stored once, however many sessions and names it has", async () => {
  await using box = await sandbox();
  box.write({ "draft.md": "my draft", "again.md": "my draft" });
  for (let count = 0; count < 3; count++) await box.session().prompt();
  assertEquals(Number(await holding(box, "my draft")), 1);
});

Deno.test("over the cap, the copies that expire first are removed", async () => {
  await using box = await sandbox();
  const inDays = (days) => new Date(Date.now() + days * 86_400_000);
  for (const [name, megabytes, days] of [["expired", 1, -1], ["soon", 512, 3], ["late", 512, 20]]) {
    const path = `${box.state}/copies/${name}`;
    box.write({ [path]: "" });
    Deno.truncateSync(path, megabytes * 2 ** 20);
    Deno.utimeSync(path, inDays(days), inDays(days));
  }
  const left = () => box.sh(`ls ${box.state}/copies | cut -c1-4 | xargs`);
  await box.session().start();
  assertEquals(await left(), "late soon");

  box.write({ "draft.md": "my draft" });
  await box.session().prompt();
  assertEquals(await left(), `${await box.sh("git hash-object draft.md | cut -c1-4")} late`);
});

Deno.test("a turn that 0.1.0 began, with its copies in the session, is still blamed rightly", async () => {
  await using box = await checkedProject("node --test");
  box.write({ "old.test.js": nodeTests({ old: "false" }) });
  const agent = box.session();
  await agent.prompt();
  await box.sh(`mv ${box.state}/copies ${box.state}/sessions/*/projects/*/`);
  await agent.edit("old.test.js", "false));\n", "false));\n// A note.\n");
  assertStringIncludes((await agent.stop()).block, ONLY_OLD);
});
