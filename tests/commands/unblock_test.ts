import { assert, assertEquals, assertNotEquals } from "@std/assert";
import { assertAllowed, assertDenied, gatedProject, violating } from "../enforce/_support.ts";

Deno.test("unblock clears violations for good, and is denied to the agent", async () => {
  await using box = await gatedProject();
  const agent = await violating(box);
  assert((await agent.before("Bash", { command: "gate unblock" })).deny);
  assertEquals((await box.gate(["unblock"])).stdout, "Cleared 1 violation.\n");
  assertEquals(box.log().at(-1).type, "bypass");
  await assertAllowed(agent);
  await agent.shell("make --version");
  assertEquals(await agent.edit("a.ts", "one", "1"), {});
  assertEquals(await agent.stop(), {});
});

Deno.test("a password, stored salted and hashed, guards unblock and itself", async () => {
  await using box = await gatedProject();
  const unblock = async (input, ...flags) =>
    (await box.gate(["unblock", ...flags], { input })).code;
  const stored = () => box.read(`${box.state}/password.json`);
  assertEquals(await unblock("sésame\n", "--set-password"), 0);
  const first = stored();
  assert(!first.includes("same"));
  assertEquals(await unblock("wrong\n\n", "--set-password"), 2);
  assertEquals(await unblock("sésame\nsésame\n", "--set-password"), 0);
  assertNotEquals(JSON.parse(stored()).hash, JSON.parse(first).hash);

  const agent = await violating(box);
  assertEquals([await unblock(""), await unblock("sesame\n")], [2, 2]);
  await assertDenied(agent);
  assertEquals(await unblock("sésame\r\n"), 0);
  await assertAllowed(agent);
});
