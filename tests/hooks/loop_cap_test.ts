import { assertEquals, assertStringIncludes } from "@std/assert";
import { brokenTurn } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

async function blocksUntilRelease(agent, between = () => {}) {
  for (let blocks = 0; blocks < 20; blocks++) {
    const { block, notice } = await agent.stop();
    if (!block) return { blocks, notice };
    await between(block, blocks);
  }
  throw new Error("The stop was never let through");
}

const QUICK = { checks: { test: "grep -q 'a + b' add.js" } };

Deno.test("a failure that is never fixed is let go at the cap, and the person is told", async () => {
  await using box = await brokenTurn(QUICK);
  const { blocks, notice } = await blocksUntilRelease(box.agent);
  assertEquals(blocks, 3);
  assertStringIncludes(notice, "let this stop through after 3 blocks. Still failing: test (");
  assertEquals(box.log().filter(({ type }) => type === "check").length, 4);
  assertEquals(box.log().at(-1).outcome, "released");

  await box.agent.prompt("Why does it fail?");
  assertEquals(await box.agent.stop(), {});
});

Deno.test("a block's reason that comes back as a prompt resets nothing", async () => {
  await using box = await brokenTurn({ ...QUICK, stop: { maxBlocks: 2 } });
  const { blocks } = await blocksUntilRelease(box.agent, (reason) => box.agent.prompt(reason));
  assertEquals(blocks, 2);
});

Deno.test("progress earns further blocks, up to seven in a turn", async () => {
  const names = [...Array(12).keys()].map((n) => `f${n}`);
  const checks = Object.fromEntries(names.map((name) => [name, `test ! -e ${name}`]));
  await using box = await sandbox({ ".gate/config.jsonc": { checks } });
  const agent = box.session();
  await agent.prompt();
  await agent.shell(`touch ${names.join(" ")}`);
  const { blocks } = await blocksUntilRelease(agent, (_, n) => agent.shell(`rm f${n}`));
  assertEquals(blocks, 7);
});

Deno.test("with no state folder to count in, a stop is blocked once and then let go", async () => {
  await using box = await brokenTurn(QUICK, { env: { GATE_HOME: "/dev/null/state" } });
  const { blocks, notice } = await blocksUntilRelease(box.agent);
  assertEquals(blocks, 1);
  assertStringIncludes(notice, "is not writable. Still failing: test");
});
