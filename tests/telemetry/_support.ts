import { tool } from "../support/tools.ts";

export const CONFIG = "../home/.config/gate/config.jsonc";

export const SCHEMA = `CREATE TABLE events (
  id            INTEGER PRIMARY KEY AUTOINCREMENT,
  project_path  TEXT    NOT NULL,
  project_name  TEXT    NOT NULL,
  model         TEXT    NOT NULL,
  input_tokens  INTEGER NOT NULL DEFAULT 0,
  output_tokens INTEGER NOT NULL DEFAULT 0,
  subagent_type TEXT,
  session_id    TEXT,
  agent_id      TEXT,
  agent_type    TEXT,
  ts            INTEGER NOT NULL
);`;

export const databaseOf = (box) => `${box.state}/telemetry.db`;

/** Runs SQL with the real `sqlite3`, and gives the rows. */
export async function sql(box, query, database = databaseOf(box)) {
  const flags = ["-ascii", "-header", "-cmd", ".timeout 20000"];
  const { code, stdout, stderr } = await box.run([tool("sqlite3"), ...flags, database, query]);
  if (code) throw new Error(stderr);
  const [names, ...rows] = stdout.split("\x1e").slice(0, -1).map((row) => row.split("\x1f"));
  const typed = (value) => /^\d+$/.test(value) ? Number(value) : value;
  return rows.map((row) => Object.fromEntries(row.map((value, i) => [names[i], typed(value)])));
}

/** SQL that adds `count` rows as another program would. */
export function oldRows(count) {
  return `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ${count})
    INSERT INTO events (project_path, project_name, model, input_tokens, output_tokens,
      subagent_type, session_id, agent_id, agent_type, ts)
    SELECT '/home/dev/old', 'old', 'sonnet', 10, 1, 'Explore', hex(randomblob(18)),
      hex(randomblob(8)), 'Explore', 1700000000000 + i FROM n;`;
}

export async function seedDatabase(box, count, database = databaseOf(box)) {
  box.write({ [database]: "" });
  await sql(box, SCHEMA + oldRows(count), database);
}

export function assistantLine(id, usage, model = "claude-opus-4-1") {
  return JSON.stringify({ type: "assistant", message: { id, model, usage } });
}

/** The fields of a `SubagentStop`, with its transcript written. */
export function subagentStop(box, id, options = {}) {
  const { input = 100, output = 7, model, type = "Explore" } = options;
  const transcript = `${box.home}/transcripts/${crypto.randomUUID()}.jsonl`;
  const line = assistantLine("msg_1", { input_tokens: input, output_tokens: output }, model);
  box.write({ [transcript]: `${line}\n` });
  return { agent_id: id, agent_type: type, agent_transcript_path: transcript };
}

export function finish(agent, id, options) {
  return agent.send("SubagentStop", subagentStop(agent.box, id, options));
}

/** Another program with the database open, once it has run `script`. */
export async function holdOpen(box, script, database = databaseOf(box)) {
  const child = box.spawn([tool("sqlite3"), "-bail", database]);
  const [input, output] = [child.stdin.getWriter(), child.stdout.getReader()];
  async function run(text) {
    await input.write(new TextEncoder().encode(`${text}\n.print ready\n`));
    for (let seen = ""; !seen.includes("ready");) {
      const { value, done } = await output.read();
      if (done) throw new Error(await new Response(child.stderr).text());
      seen += new TextDecoder().decode(value);
    }
  }
  async function end(ending) {
    await ending;
    await child.status;
    await Promise.all([output.cancel(), child.stderr.cancel(), input.close().catch(() => {})]);
  }
  await run(script);
  return { run, close: () => end(input.close()), kill: () => end(child.kill("SIGKILL")) };
}
