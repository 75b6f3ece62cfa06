import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { brokenTurn, runs } from "../support/projects.ts";

const WARNING = "⚠️ Force exit requested - bypassing verification";

Deno.test("force-exit lets one stop through, with a warning and a logged reason", async () => {
  await using box = await brokenTurn();
  await box.sh("mkdir sub");
  assertEquals((await box.gate(["force-exit", "flaky test"], { cwd: "sub" })).code, 0);
  assertStringIncludes((await box.gate(["status"])).stdout, "flaky test");
  assertEquals(await box.agent.stop(), { notice: `${WARNING} (flaky test)` });
  assertEquals(runs(box), []);
  assertMatch(
    (await box.gate(["log"])).stdout,
    /^\d{4}-\d\d-\d\d [\d:]{8} +stop +bypassed: flaky/m,
  );

  await box.agent.prompt();
  await box.agent.edit("add.js", "a - b", "a * b");
  assertStringIncludes((await box.agent.stop()).block, "Tests failing");
});

Deno.test("force-exit needs a reason, lasts an hour and holds for one project", async () => {
  await using box = await brokenTurn();
  assertEquals((await box.gate(["force-exit"])).code, 2);
  await box.initRepository("../other");
  await box.gate(["force-exit", "elsewhere"], { cwd: "../other" });
  assertStringIncludes((await box.agent.stop()).block, "Tests failing");

  await box.gate(["force-exit", "long ago"]);
  const file = await box.sh(`grep -rl "long ago" ${box.state}/projects`);
  const grant = JSON.parse(box.read(file));
  box.write({ [file]: { ...grant, expires: grant.expires - 60 * 60 * 1000 } });
  assertStringIncludes((await box.agent.stop()).block, "Tests failing");
});

for (const prefix of ["GATE", "ANVIL"]) {
  Deno.test(`${prefix}_ variables switch the stop gate off`, async () => {
    await using box = await brokenTurn();
    const stopWith = (env) => box.session({ env }).stop();
    const off = `${prefix}_REQUIRE_VERIFICATION`;
    assertEquals(await stopWith({ [off]: "false" }), {
      notice: `gate: stops are not checked while ${off}=false`,
    });
    assertStringIncludes((await stopWith({ [`${prefix}_FORCE_EXIT`]: "true" })).notice, WARNING);
    assertEquals(runs(box), []);
    const on = { [off]: "true", [`${prefix}_FORCE_EXIT`]: "false" };
    assertStringIncludes((await stopWith(on)).block, "Tests failing");
  });
}
