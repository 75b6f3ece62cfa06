import { resolve } from "@std/path";
import { findProject } from "../project/find_project.ts";
import { mainCheckout } from "../project/main_checkout.ts";
import { exists } from "../system/files.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { databasePath } from "../telemetry/events.ts";
import type { Filter } from "../telemetry/filter.ts";
import { parseSince } from "../telemetry/parse_since.ts";
import { flushQueue, queuedFiles } from "../telemetry/queue.ts";
import { readActivity } from "../telemetry/read_activity.ts";
import { readTokens } from "../telemetry/read_tokens.ts";
import type { Command } from "./_command.ts";
import { here } from "./_here.ts";
import { statsReport } from "./_stats_report.ts";

const LOCK_PATIENCE_MS = 10_000;
const DEADLINE_MS = 60_000;

export const command: Command = {
  summary: "Show the tokens that subagents used, and what gate did",
  flags: {
    since: { value: "WHEN", help: "An age (30m, 12h, 7d, 2w), a date (2026-03-01) or today" },
    project: { value: "PROJECT", help: "A project's name, or a path such as ." },
    json: { help: "Print one JSON object" },
    flush: { help: "Only write the events that wait into the database" },
  },
  async run(_args, flags) {
    const filter: Filter = {
      since: flags.since ? parseSince(String(flags.since)) : undefined,
      project: flags.project ? projectNamed(String(flags.project)) : undefined,
    };
    const { telemetry } = (await here()).config;
    const database = databasePath(telemetry);
    const signal = AbortSignal.timeout(DEADLINE_MS);
    if (telemetry.enabled) {
      await flushQueue(database, LOCK_PATIENCE_MS, signal).catch((error) => {
        const message = `Cannot write ${database}: ${messageOf(error)}. ` +
          `Events that wait for it: ${queuedFiles().length}`;
        if (flags.flush) throw new UserError(message);
        console.error(`gate: ${message}`);
      });
    }
    if (flags.flush) return 0;

    const tokens = await readTokens(database, filter, signal).catch((error) => {
      console.error(`gate: Cannot read ${database}: ${messageOf(error)}`);
      return null;
    });
    const activity = readActivity(filter);
    const since = filter.since === undefined ? null : new Date(filter.since).toISOString();
    const about = {
      since,
      project: filter.project ?? null,
      database,
      queued: queuedFiles().length,
    };
    console.log(
      flags.json
        ? JSON.stringify({ ...about, tokens, ...activity }, null, 2)
        : statsReport(tokens, activity, telemetry.enabled),
    );
    return tokens ? 0 : 2;
  },
};

/** A path stands for the project that holds it, even one that is gone. Anything else is a name. */
function projectNamed(given: string): string {
  if (!/\/|^\.\.?$/.test(given)) return given;
  const path = resolve(given);
  return exists(path) ? mainCheckout(findProject(path)) : path;
}
