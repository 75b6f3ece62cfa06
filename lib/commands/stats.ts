import { bold, dim } from "@std/fmt/colors";
import { basename, resolve } from "@std/path";
import { findProject, mainCheckout } from "../project/find_project.ts";
import { elapsed } from "../sdd/reports/wording.ts";
import { exists } from "../system/files.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { databasePath, flushQueue, queuedFiles } from "../telemetry/events.ts";
import { parseSince, type StatsFilter } from "../telemetry/filter.ts";
import { type Activity, readActivity } from "../telemetry/read_activity.ts";
import { readTokens, type TokenGroup, type Tokens, tokensIn } from "../telemetry/read_tokens.ts";
import { clip, oneLine } from "../text/wording.ts";
import type { Command } from "./cli/command.ts";
import { here } from "./cli/here.ts";
import { seconds } from "./cli/progress.ts";
import { table } from "./cli/table.ts";

/** The bar of a row shows its `size`, against the largest in its table. */
interface BarRow {
  name: string;
  figures: (number | string)[];
  size: number;
}

const BAR_CELLS = 16;
const EIGHTHS = " ▏▎▍▌▋▊▉";
const MAX_ROWS = 15;
const MAX_NAME_CHARS = 48;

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
    const filter: StatsFilter = {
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
    if (flags.flush) return;

    const tokens = await readTokens(database, filter, signal).catch((error) => {
      console.error(`gate: Cannot read ${database}: ${messageOf(error)}`);
      return null;
    });
    const activity = readActivity(filter);
    const since = filter.since === undefined ? null : new Date(filter.since).toISOString();
    const { project = null } = filter;
    const about = { since, project, database, queued: queuedFiles().length };
    if (flags.json) console.log(JSON.stringify({ ...about, tokens, ...activity }, null, 2));
    else console.log(statsReport(tokens, activity, telemetry.enabled));
    return tokens ? 0 : 2;
  },
};

/** A path stands for the project that holds it, even one that is gone. Anything else is a name. */
function projectNamed(given: string): string {
  if (!/\/|^\.\.?$/.test(given)) return given;
  const path = resolve(given);
  return exists(path) ? mainCheckout(findProject(path)) : path;
}

/** `tokens` is null when the database cannot be read. */
function statsReport(tokens: Tokens | null, activity: Activity, recording: boolean): string {
  return [
    ...recording ? [] : ["Telemetry is off, so no new subagents are recorded."],
    ...tokens ? tokenSections(tokens) : [],
    ...activitySections(activity),
  ].filter(Boolean).join("\n\n");
}

function tokenSections({ subagents, byProject, byModel, bySubagentType }: Tokens): string[] {
  if (!subagents) return ["No subagents are recorded."];
  const section = (title: string, groups: TokenGroup[]) => {
    const namesakes = Map.groupBy(groups, ({ name }) => name);
    const rows = groups.map((group) => ({
      name: namesakes.get(group.name)!.length > 1 && group.path || group.name,
      figures: [group.subagents, group.inputTokens, group.outputTokens, tokensIn(group)],
      size: tokensIn(group),
    }));
    return barTable([`Tokens by ${title}`, "subagents", "input", "output", "total"], rows);
  };
  return [
    section("project", byProject),
    section("model", byModel),
    section("subagent type", bySubagentType),
  ];
}

function activitySections({ stops, checks, denied, slowestChecks, phases }: Activity): string[] {
  const counted = (name: string, count: number) => ({ name, figures: [count], size: count });
  const saved = checks.saved ? `Checks saved (${seconds(checks.savedMs)})` : "Checks saved";
  return [
    barTable(["What gate did", "count"], [
      counted("Stops checked", stops.checked),
      counted("Stops blocked", stops.blocked),
      counted("Fixed after a block", stops.fixed),
      counted("Let through still failing", stops.released + stops.paused),
      counted("Stops bypassed", stops.bypassed),
      counted("Checks run", checks.run),
      counted(saved, checks.saved),
      counted("Commands denied", denied.total),
    ]),
    barTable(["Denied by", "count"], denied.byGate.map(({ gate, count }) => counted(gate, count))),
    barTable(
      ["Slowest checks", "runs", "mean", "longest"],
      slowestChecks.map(({ check, project, runs, meanMs, maxMs }) => ({
        name: `${basename(project)}: ${check}`,
        figures: [runs, seconds(meanMs), seconds(maxMs)],
        size: meanMs,
      })),
    ),
    barTable(
      ["Plan runs", "agents", "time", "input", "output", "cost"],
      phases.map(({ project, phase, agents, ms, inputTokens, outputTokens, cost }) => ({
        name: `${basename(project)}: ${phase}`,
        figures: [
          agents,
          elapsed(ms),
          inputTokens,
          outputTokens,
          cost ? `$${cost.toFixed(2)}` : "-",
        ],
        size: inputTokens + outputTokens,
      })),
    ),
  ];
}

function barTable([title, ...columns]: string[], rows: BarRow[]): string {
  if (!rows.length) return "";
  const shown = rows.slice(0, MAX_ROWS);
  const largest = Math.max(1, ...shown.map(({ size }) => size));
  const body = shown.map(({ name, figures, size }) => [
    `  ${clip(oneLine(String(name)), MAX_NAME_CHARS)}`,
    ...figures.map((figure) => figure.toLocaleString("en-US")),
    bar(size / largest),
  ]);
  const hidden = rows.length - shown.length;
  const more = hidden ? `\n  … and ${hidden} more (see --json)` : "";
  const alignRight = columns.map((_, index) => index + 1);
  return table([[bold(title), ...columns.map(dim)], ...body], { indent: "", alignRight }) + more;
}

function bar(share: number): string {
  const eighths = Math.max(0, Math.ceil(share * BAR_CELLS * 8));
  return "█".repeat(eighths / 8) + EIGHTHS[eighths % 8].trim();
}
