// A stop that waits only for what the change reaches, and what becomes of the rest.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { WAKE_EVENT } from "../../lib/agents/common/dialect.ts";
import { eventually } from "../support/waiting.ts";
import { ONLY_OLD } from "./_checked_project.ts";
import { ATTENDED, followUps, manyTests, takeRan } from "./_many_tests.ts";

const outcome = (box) => box.log().findLast(({ type }) => type === "stop").outcome;
const ended = (box, count) => eventually(() => followUps(box).length >= count);

async function turn(agent, ...edit) {
  await agent.prompt();
  await agent.edit(...edit);
  return await agent.stop();
}

function wake(agent) {
  const options = { input: agent.payload("Stop"), env: agent.env };
  return agent.box.gate(["hook", "claude", WAKE_EVENT], options);
}

Deno.test("with a person present, related tests decide the stop and the rest follows", async () => {
  await using box = await manyTests();
  box.write({ "../hold": "" });
  const agent = box.session({ env: ATTENDED });
  const { block, passed } = await turn(agent, "src/m1.js", "plain", "tidy");
  assertMatch(passed, /✓ test \(1 of 14 test files\) passed in [\d.]+ s; the rest is running/);
  assertEquals([block, outcome(box)], [undefined, "partial"]);
  assertStringIncludes((await box.gate(["status"])).stdout, "the rest of test");

  await box.sh("rm ../hold");
  assertEquals(await wake(agent), { code: 0, stdout: "", stderr: "" });
  assertEquals(followUps(box), ["follow-up: test passed"]);
  assertEquals(takeRan(box).length, 15);
  assertEquals([(await box.gate()).code, takeRan(box)], [0, []]);

  const broken = await turn(agent, "src/m2.js", "= 1", "= 2");
  assertStringIncludes(broken.block, "test: `npm test` failed\nsrc/m2.test.js");
  assertEquals(takeRan(box), ["m2"]);
});

Deno.test("a failure that only the follow-up finds wakes the agent, and stays its own", async () => {
  await using box = await manyTests();
  const agent = box.session({ env: ATTENDED });
  assertEquals((await turn(agent, "src/m0.js", "plain", "fancy")).block, undefined);
  const woken = await wake(agent);
  assertEquals(woken.code, 2);
  assertMatch(woken.stderr, /after the last stop[^]*src\/far\.test\.js/);

  const told = await agent.prompt("<task-notification>");
  assertEquals(told.context, undefined);
  assertStringIncludes(told.notice, "test failed after the last stop");
  assertMatch((await agent.stop()).block, /cannot exit[^]*src\/far\.test\.js/);
  await agent.edit("src/m0.js", "fancy", "plain again");
  assertStringIncludes((await agent.stop()).passed, "2 of 14 test files");
  await ended(box, 2);
  assertEquals(followUps(box), ["follow-up: test failed", "follow-up: test passed"]);
});

Deno.test("where nothing wakes the agent, the next session is told", async () => {
  await using box = await manyTests();
  const first = box.session({ env: ATTENDED });
  await turn(first, "src/m0.js", "plain", "fancy");
  await first.send("SessionEnd");
  await ended(box, 1);
  await eventually(async () => (await box.gate(["status"])).stdout.includes("last stop failed"));
  const next = box.session({ env: ATTENDED });
  const { context, notice } = await next.start();
  assertStringIncludes(context, "src/far.test.js");
  assertStringIncludes(notice, "failed after the last stop");
  assertEquals(await next.prompt(), {});
});

Deno.test("what an edit cuts off is owed, and the third stop waits for everything", async () => {
  await using box = await manyTests();
  box.write({ "../hold": "" });
  const agent = box.session({ env: ATTENDED });
  await turn(agent, "src/m0.js", "plain", "fancy");
  assertStringIncludes((await turn(agent, "src/m1.js", "plain", "tidy")).passed, "2 of 14");
  await agent.prompt();
  await agent.edit("src/m2.js", "plain", "tidy");
  await box.sh("rm ../hold");
  assertMatch((await agent.stop()).block, /cannot exit[^]*src\/far\.test\.js/);
});

Deno.test("the person's own edit ends a follow-up", async () => {
  await using box = await manyTests();
  box.write({ "../hold": "" });
  await turn(box.session({ env: ATTENDED }), "src/m1.js", "plain", "tidy");
  box.write({ "src/m2.js": "export const value = 2;\n" });
  await eventually(async () =>
    (await box.gate(["status"])).stdout.includes("did not come to their")
  );
  assertStringIncludes(followUps(box)[0], "the next stop owes it");
});

Deno.test("a failure from before the turn wakes nobody", async () => {
  await using box = await manyTests({ "src/m5.js": "export const value = 2;\n" });
  const agent = box.session({ env: ATTENDED });
  await turn(agent, "src/m1.js", "plain", "tidy");
  assertEquals((await wake(agent)).code, 0);
  const { context, notice } = await agent.prompt();
  assertEquals(context, undefined);
  assertStringIncludes(notice, "remain: 1 in test");
});

const WAITING = {
  "nobody is present": [{}, {}],
  "the config says so": [{ ".gate/config.jsonc": { stop: { wait: "all" } } }, ATTENDED],
  "the tests may use a database": [{ ".env.test": "DATABASE_URL=postgres:///app_test" }, ATTENDED],
};
for (const [reason, [files, env]] of Object.entries(WAITING)) {
  Deno.test(`the stop waits for everything where ${reason}`, async () => {
    await using box = await manyTests(files);
    const { block } = await turn(box.session({ env }), "src/m0.js", "plain", "fancy");
    assertStringIncludes(block, "src/far.test.js");
  });
}

Deno.test("a red stop does not wait for a slow check, which then runs at the next", async () => {
  const checks = { lint: "! grep -r bad src", test: "while [ -e ../hold ]; do sleep 0.1; done" };
  await using box = await manyTests({ ".gate/config.jsonc": { checks } });
  box.write({ "../hold": "" });
  const agent = box.session();
  const { block } = await turn(agent, "src/m0.js", "plain", "bad");
  assert(block.includes("Lint errors") && !block.includes("test:"), block);
  await box.sh("rm ../hold");
  await agent.edit("src/m0.js", "bad", "good");
  assertStringIncludes((await agent.stop()).passed, "✓ lint, test passed");
});

Deno.test("after a block, the tests that failed run before the others", async () => {
  await using box = await manyTests();
  const agent = box.session();
  assert((await turn(agent, "src/m3.js", "= 1", "= 2")).block);
  // Only a long suite is worth a second start.
  await box.sh(`sed -i.bak 's/"lastMs":/&9/' ${box.state}/projects/*/finished/*.json`);
  takeRan(box);
  await agent.edit("src/m3.js", "= 2", "= 3");
  assert((await agent.stop()).block);
  assertEquals(takeRan(box), ["m3"]);
  await agent.edit("src/m3.js", "= 3", "= 1 + 0");
  assertMatch((await agent.stop()).passed, /✓ test passed/);
  assertEquals(takeRan(box).length, 15);
});

Deno.test("a follow-up that is cut off in its copy leaves later blame right", async () => {
  const waitsInCopy = `import fs from "node:fs";
const beside = (name) => process.env.HOME + "/../" + name;
if (fs.readFileSync("src/m1.js", "utf8").includes("plain") && !fs.existsSync(beside("waited"))) {
  fs.writeFileSync(beside("waited"), "");
  await new Promise((done) => setTimeout(done, 600_000));
}
export const value = 2;
`;
  await using box = await manyTests({ "src/m5.js": waitsInCopy });
  const agent = box.session({ env: ATTENDED });
  await turn(agent, "src/m1.js", "plain", "tidy");
  await eventually(() => box.read("../waited") !== undefined);
  assertStringIncludes((await turn(agent, "src/m2.js", "plain", "tidy")).block, ONLY_OLD);
});
