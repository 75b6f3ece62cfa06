import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { exists, listFolder } from "../../lib/system/files.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { eventually, killHook } from "../support/waiting.ts";
import {
  CONFIG,
  databaseOf,
  finish,
  holdOpen,
  oldRows,
  SCHEMA,
  seedDatabase,
  sql,
  subagentStop,
} from "./_support.ts";

const count = async (box, database) =>
  (await sql(box, "SELECT count(*) AS n FROM events", database))[0].n;
const queued = (box) => listFolder(`${box.state}/telemetry-queue`).length;

/** A test for a machine with `sqlite3` on PATH, and again for one without. */
function testBothWays(title, body) {
  for (const native of [true, false]) {
    testWith(["sqlite3"], `${title}, ${native ? "with" : "without"} sqlite3`, async () => {
      await using box = await sandbox({}, { tools: native ? ["sqlite3"] : [] });
      const env = native ? {} : { PATH: box.bin };
      const flush = () => box.gate(["stats", "--flush"], { env });
      await body({ box, native, flush, agent: box.session({ env }) });
    });
  }
}

testBothWays("a subagent is one row, which its resumption updates", async ({ box, agent }) => {
  const started = Date.now();
  const [id, type] = ["a'1\n.quit", `it's "é"\n;--`];
  assertEquals(await finish(agent, id, { type }), {});
  const [{ ts, ...row }] = await sql(box, "SELECT * FROM events");
  assertEquals(row, {
    id: 1,
    project_path: box.root,
    project_name: "project",
    model: "opus",
    input_tokens: 100,
    output_tokens: 7,
    subagent_type: type,
    session_id: agent.id,
    agent_id: id,
    agent_type: type,
  });
  assert(ts >= started && ts <= Date.now());
  assertEquals(await sql(box, "SELECT sql || ';' AS sql FROM sqlite_master LIMIT 1"), [
    { sql: SCHEMA },
  ]);
  assertEquals(Deno.statSync(databaseOf(box)).mode & 0o777, 0o600);

  await finish(agent, id, { input: 250, output: 20 });
  await agent.send("SubagentStop", { agent_id: id, agent_type: type, agent_transcript_path: "/" });
  assertEquals(await sql(box, "SELECT id, model, input_tokens, output_tokens FROM events"), [
    { id: 1, model: "opus", input_tokens: 250, output_tokens: 20 },
  ]);
});

testBothWays("fifty hooks at once give fifty rows", async ({ box, agent }) => {
  await Promise.all(Array.from({ length: 50 }, (_, n) => finish(agent, `a${n}`, { input: n + 1 })));
  await eventually(() => !queued(box));
  assertEquals(
    await sql(box, "SELECT count(*) AS n, sum(input_tokens) AS tokens FROM events"),
    [{ n: 50, tokens: 1275 }],
  );
});

testBothWays("a killed writer loses and doubles nothing", async ({ box, agent, flush }) => {
  await seedDatabase(box, 5000);
  await finish(agent, "first");
  let rows = 5001;
  let kills = 0;
  for (let writes = 1; writes <= 34; writes += 3) {
    if (await killHook(agent, "SubagentStop", subagentStop(box, `a${writes}`), writes)) kills++;
    assertEquals(await sql(box, "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
    const now = await count(box);
    assert(now >= rows);
    rows = now;
  }
  assert(kills > 0, "Every hook finished before its kill");
  await finish(agent, "last");
  assertEquals((await flush()).code, 0);
  const [{ n, ids }] = await sql(
    box,
    "SELECT count(*) n, count(DISTINCT agent_id) ids FROM events",
  );
  assert(n > rows);
  assertEquals(ids, n);
  assertEquals(listFolder(box.state).filter(({ name }) => /tmp$|journal$/.test(name)), []);
});

testBothWays("a database at another path keeps all that it holds", async ({ box, agent }) => {
  const database = `${box.home}/.claude/real name.db`;
  await seedDatabase(box, 3, database);
  await sql(box, "CREATE TABLE notes AS SELECT 'x' t; CREATE INDEX i ON events (ts)", database);
  Deno.symlinkSync(database, `${box.home}/.claude/telemetry.db`);
  Deno.chmodSync(database, 0o640);
  box.write({ [CONFIG]: { telemetry: { path: "~/.claude/telemetry.db" } } });
  await finish(agent, "a");
  assertEquals(await count(box, database), 4);
  assertEquals(
    await sql(box, "SELECT t FROM notes, events INDEXED BY i WHERE ts = 1", database),
    [],
  );
  assertEquals(await sql(box, "SELECT t FROM notes", database), [{ t: "x" }]);
  assertEquals(Deno.statSync(database).mode & 0o777, 0o640);
  assert(!exists(databaseOf(box)));
});

testBothWays(
  "times are in milliseconds, unless the file counts seconds",
  async ({ box, agent }) => {
    const newest = async () => (await sql(box, "SELECT ts FROM events ORDER BY id DESC"))[0].ts;
    await finish(agent, "a");
    const first = await newest();
    assertEquals(String(first).length, 13);
    await sql(box, "UPDATE events SET ts = ts / 1000");
    await finish(agent, "b");
    assertEquals(String(await newest()).length, 10);
  },
);

for (const mode of ["WAL", "DELETE"]) {
  testBothWays(`a program that has it open in ${mode} mode loses no row`, async (setting) => {
    const { box, agent, native, flush } = setting;
    await seedDatabase(box, 1);
    const other = await holdOpen(box, `PRAGMA journal_mode = ${mode}; ${oldRows(2)}`);
    await finish(agent, "a");
    assertEquals(await count(box), native ? 4 : 3);
    await other.run(oldRows(2));
    await other.close();
    await flush();
    assertEquals(await count(box), 6);
    assertEquals(await sql(box, "PRAGMA journal_mode"), [{ journal_mode: mode.toLowerCase() }]);
  });
}

testBothWays("an event waits for another program's transaction", async ({ box, agent }) => {
  await seedDatabase(box, 1);
  const other = await holdOpen(box, `BEGIN EXCLUSIVE; ${oldRows(2)}`);
  assertEquals(await finish(agent, "a"), {});
  assertEquals(queued(box), 1);
  await other.run("COMMIT;");
  await other.close();
  await finish(agent, "b");
  assertEquals([await count(box), queued(box)], [5, 0]);
});

const CRASHES = {
  "write-ahead log": [`PRAGMA journal_mode = WAL; ${oldRows(2)}`, 2003],
  "hot journal": ["PRAGMA cache_size = 1; BEGIN; DELETE FROM events WHERE id > 1;", 2001],
};
for (const [name, [script, rows]] of Object.entries(CRASHES)) {
  testBothWays(`the ${name} of a crashed program is honoured`, async ({ box, agent, flush }) => {
    await seedDatabase(box, 2000);
    await (await holdOpen(box, script)).kill();
    await finish(agent, "a");
    assertEquals(await sql(box, "PRAGMA integrity_check"), [{ integrity_check: "ok" }]);
    await flush();
    assertEquals(await count(box), rows);
  });
}

testBothWays("a file that cannot be written is left alone", async ({ box, agent, flush }) => {
  const database = databaseOf(box);
  const spoilers = {
    "not a database": () => box.write({ [database]: "some notes ".repeat(100) }),
    "no such column": () => sql(box, "CREATE TABLE events (other)"),
    "read-only": () => seedDatabase(box, 1).then(() => Deno.chmodSync(database, 0o444)),
  };
  for (const [reason, spoil] of Object.entries(spoilers)) {
    await spoil();
    const before = Deno.readFileSync(database);
    assertEquals(await finish(agent, reason), {});
    const { code, stderr } = await flush();
    assertEquals(code, 2);
    assertStringIncludes(stderr, reason);
    assertEquals(Deno.readFileSync(database), before);
    Deno.removeSync(database);
  }
  await finish(agent, "last");
  assertEquals([await count(box), queued(box)], [4, 0]);
});

testWith(["sqlite3"], "a database that is slow to write is written in the background", async () => {
  await using box = await sandbox();
  await seedDatabase(box, 100_000);
  await finish(box.session({ env: { PATH: box.bin } }), "a");
  await eventually(() => !queued(box));
  assertEquals(await count(box), 100_001);
});

testWith(["sqlite3"], "models are normalised, and a worktree counts for its project", async () => {
  await using box = await sandbox();
  await box.sh("git worktree add -q ../elsewhere");
  const agent = box.session({ cwd: "../elsewhere", launch: "." });
  const models = ["us.anthropic.claude-Sonnet-4-5-v1:0", "claude-3-5-haiku-latest", "gpt-5"];
  for (const model of models) await finish(agent, model, { model });
  await agent.send("SubagentStop", { agent_id: "silent", agent_type: "Plan" });
  assertEquals(
    (await sql(box, "SELECT model, input_tokens, project_path FROM events")).map(Object.values),
    [["sonnet", 100], ["haiku", 100], ["other", 100], ["other", 0]].map((r) => [...r, box.root]),
  );
});

Deno.test("a compaction is not recorded, and nothing is while telemetry is off", async () => {
  await using box = await sandbox();
  await finish(box.session(), "a", { type: "" });
  box.write({ [CONFIG]: { telemetry: false } });
  await finish(box.session(), "b");
  assertEquals([exists(databaseOf(box)), queued(box)], [false, 0]);
});
