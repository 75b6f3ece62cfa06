// What a full telemetry database and a full memory cost a hook, beside empty ones.
import { assertEquals } from "@std/assert";
import { listFolder } from "../../lib/system/files.ts";
import { shellQuote } from "../../lib/text/shell_quote.ts";
import { fillMemory, withMemory } from "../memory/_support.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";
import { seedDatabase, sql, subagentStop } from "../telemetry/_support.ts";
import { race, report } from "./measure.ts";

const ROUNDS = 30;

export async function telemetry() {
  await using box = await sandbox();
  const contenders = [];
  for (const rows of [0, 100_000]) {
    for (const [engine, PATH] of [["sqlite3", box.env.PATH], ["built in", box.bin]]) {
      const GATE_HOME = `${box.folder}/${engine} ${rows}`;
      const database = `${GATE_HOME}/telemetry.db`;
      if (rows) await seedDatabase(box, rows, database);
      contenders.push({
        name: `${rows} events, ${engine}`,
        env: { GATE_HOME, PATH },
        prepare: (round) => box.session().payload("SubagentStop", subagentStop(box, `a${round}`)),
        async verify(_, round) {
          await eventually(() => !listFolder(`${GATE_HOME}/telemetry-queue`).length);
          const counted = await sql(box, "SELECT count(*) AS n FROM events", database);
          assertEquals(counted, [{ n: rows + round + 1 }]);
        },
      });
    }
  }
  await raceHooks(box, "A subagent's stop", "SubagentStop", contenders);
}

export async function memory() {
  await using box = await withMemory();
  const prompts = {
    "unrelated": ["Rename the sidebar helper", 0],
    "related to all": ["Where does the billing service deploy to?", 5],
  };
  await fillMemory(box, 10_000);
  const contenders = [0, 10_000].flatMap((count) =>
    Object.entries(prompts).map(([kind, [prompt, recalled]]) => ({
      name: `${count} memories, ${kind}`,
      env: count ? {} : { GATE_HOME: `${box.folder}/empty` },
      prepare: () => box.session().payload("UserPromptSubmit", { prompt }),
      verify: ({ stdout }) => assertEquals(stdout.split("\\n- ").length - 1, count && recalled),
    }))
  );
  await raceHooks(box, "A prompt", "UserPromptSubmit", contenders);
}

/** Reports CPU time too, which a busy machine distorts less. It leaves out background work. */
async function raceHooks(box, title, event, contenders) {
  const cpu = Object.fromEntries(contenders.map(({ name }) => [name, []]));
  const timed = contenders.map((contender) => ({
    ...contender,
    command: `exec /bin/bash -c 'TIMEFORMAT="%U %S"; time "$0" hook claude ${event}' ${
      shellQuote(GATE)
    }`,
    verify(result, round) {
      const [user, system] = result.stderr.split(" ").map(Number);
      cpu[contender.name].push(1000 * (user + system));
      return contender.verify(result, round);
    },
  }));
  report(title, await race(box, timed, ROUNDS));
  for (const [name, samples] of Object.entries(cpu)) {
    const median = samples.sort((a, b) => a - b)[samples.length >> 1];
    console.log(`  CPU ${median.toFixed(0)} ms: ${name}`);
  }
}
