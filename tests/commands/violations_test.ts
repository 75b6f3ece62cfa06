import { assertEquals, assertStringIncludes } from "@std/assert";
import { assertDenied, gatedProject, violating } from "../enforce/_support.ts";

Deno.test("violations lists what stands, and prune removes only what is stale", async () => {
  await using box = await gatedProject();
  await box.session({ id: "gone" }).write("c.ts", "BAD\n");
  const agent = await violating(box);
  const { stdout } = await box.gate(["violations"]);
  assertStringIncludes(stdout, "Session gone\n  c.ts:1 [no-bad:word]");
  assertStringIncludes((await box.gate(["status"])).stdout, "a.ts:2 [no-bad:word]");

  await box.sh("rm c.ts");
  assertEquals(
    (await box.gate(["violations", "prune"])).stdout,
    `Removed 1 stale violation.\nSession ${agent.id}\n  a.ts:2 [no-bad:word] Bad word. Fix: Remove it.\n`,
  );
  await assertDenied(agent);
  assertEquals((await box.gate(["violations", "purge"])).code, 2);
});
