import { assertEquals } from "@std/assert";
import { formatLog, scriptProject } from "./_projects.ts";

Deno.test("what the shell changed is formatted before the checks, and nothing else", async () => {
  await using box = await scriptProject({
    "package.json": { scripts: { test: "grep NEW new.txt" } },
  });
  box.write({ "persons.txt": "draft\n" });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo done > done.txt && git add done.txt && git commit -qm Done");
  await agent.shell("echo new > new.txt");
  assertEquals((await agent.stop()).block, undefined);
  const texts = ["new.txt", "done.txt", "persons.txt"].map((name) => box.read(name));
  assertEquals(texts, ["NEW\n", "done\n", "draft\n"]);
});

Deno.test("with no snapshot, the stop leaves the person's uncommitted files alone", async () => {
  await using box = await scriptProject();
  box.write({ "persons.txt": "draft\n" });
  await box.session().stop();
  assertEquals(box.read("persons.txt"), "draft\n");
});

Deno.test("a formatter that timed out twice is left to the stop, and gets longer there", async () => {
  const options = { script: "sleep 1.2; tr a-z A-Z", format: { timeout: 1 } };
  await using box = await scriptProject({}, options);
  const agent = box.session();
  await agent.prompt();
  for (const text of ["one\n", "two\n", "text\n"]) await agent.write("a.txt", text);
  assertEquals([box.read("a.txt"), formatLog(box).length], ["text\n", 2]);
  await agent.stop();
  assertEquals(box.read("a.txt"), "TEXT\n");
});

for (const [when, expected] of [["stop", "TEXT\n"], ["never", "text\n"]]) {
  Deno.test(`format.when "${when}" leaves an edit alone until then`, async () => {
    await using box = await scriptProject({}, { format: { when } });
    const agent = box.session();
    await agent.prompt();
    assertEquals(await agent.write("a.txt", "text\n"), {});
    assertEquals(box.read("a.txt"), "text\n");
    await agent.stop();
    assertEquals(box.read("a.txt"), expected);
  });
}
