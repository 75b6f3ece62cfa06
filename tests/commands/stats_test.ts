import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { exists } from "../../lib/system/files.ts";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { databaseOf, finish, seedDatabase, sql } from "../telemetry/_support.ts";

const stats = async (box, ...args) =>
  JSON.parse((await box.gate(["stats", "--json", ...args])).stdout);

testWith(["sqlite3"], "tokens are shown by project, model and type, and filtered", async () => {
  await using box = await sandbox();
  await seedDatabase(box, 100);
  await finish(box.session(), "a", { input: 3900, output: 500, type: "Plan" });
  const { stdout } = await box.gate(["stats"]);
  assertEquals(stdout.split("\n\n").slice(0, 2).join("\n").split("\n"), [
    "Tokens by project  subagents  input  output  total",
    "  project                  1  3,900     500  4,400  ████████████████",
    "  old                    100  1,000     100  1,100  ████",
    "Tokens by model  subagents  input  output  total",
    "  opus                   1  3,900     500  4,400  ████████████████",
    "  sonnet               100  1,000     100  1,100  ████",
  ]);
  assertEquals((await box.gate(["stats"], { env: { PATH: box.bin } })).stdout, stdout);
  assertEquals((await stats(box)).tokens.bySubagentType, [
    { name: "Plan", subagents: 1, inputTokens: 3900, outputTokens: 500 },
    { name: "Explore", subagents: 100, inputTokens: 1000, outputTokens: 100 },
  ]);

  await sql(box, "UPDATE events SET ts = strftime('%s', 'now') WHERE id = 1");
  const subagentsFor = {
    "--since=7d": 2,
    "--since=2023-11-01": 101,
    "--since=yesterday": 2,
    "--project=.": 1,
    "--project=old": 100,
    "--project=/home/dev/old/": 100,
    "--project=' OR 1 --": 0,
  };
  for (const [flag, subagents] of Object.entries(subagentsFor)) {
    assertEquals((await stats(box, flag)).tokens.subagents, subagents, flag);
  }
});

Deno.test("what gate did is counted from real stops and denials", async () => {
  await using box = await sandbox(nodeProject({ test: "grep -q + add.js" }));
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b", "a - b");
  await agent.stop();
  await agent.edit("add.js", "a - b", "b + a");
  await agent.stop();
  await box.gate([]);
  await agent.before("Bash", { command: "git push --force origin main" });
  await box.session({ env: { GATE_FORCE_EXIT: "1" } }).stop();

  const { stops, checks, denied, slowestChecks } = await stats(box);
  assertEquals([stops.checked, stops.blocked, stops.fixed, stops.bypassed], [2, 1, 1, 1]);
  assertEquals([checks.run, checks.saved], [2, 1]);
  assertEquals(denied, { total: 1, byGate: [{ gate: "protected-push", count: 1 }] });
  assertEquals(slowestChecks.map(({ check, runs }) => [check, runs]), [["test", 2]]);
  assertMatch((await box.gate(["stats"])).stdout, /Fixed after a block +1 {2}█{8}\n/);
  assertEquals((await stats(box, "--project", "other")).stops.checked, 0);
  assertEquals((await stats(box, "--since", "2999-01-01")).stops.checked, 0);
});

Deno.test("stats creates nothing, and names a bad flag or database", async () => {
  await using box = await sandbox({}, { git: false });
  assertStringIncludes((await box.gate(["stats"])).stdout, "No subagents are recorded.");
  assertEquals(exists(box.state), false);
  for (const since of ["soon", "7", "2026-02-30", "2026-13-01", "01/02/2026"]) {
    const { code, stderr } = await box.gate(["stats", "--since", since]);
    assertEquals(code, 2);
    assertStringIncludes(stderr, `Cannot read --since "${since}"`);
  }
  box.write({ [databaseOf(box)]: "some notes ".repeat(100) });
  const { code, stdout, stderr } = await box.gate(["stats"]);
  assertEquals(code, 2);
  assertStringIncludes(stderr, "telemetry.db: file is not a database");
  assertStringIncludes(stdout, "What gate did");
});
