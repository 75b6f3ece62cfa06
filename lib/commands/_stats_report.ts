import { bold, dim } from "@std/fmt/colors";
import { basename } from "@std/path";
import type { Activity } from "../telemetry/read_activity.ts";
import { type TokenGroup, type Tokens, tokensIn } from "../telemetry/read_tokens.ts";
import { clip, oneLine } from "../text/wording.ts";
import { seconds } from "./_progress.ts";
import { table } from "./_table.ts";

/** The bar of a row shows its `size`, against the largest in its table. */
interface Row {
  name: string;
  figures: (number | string)[];
  size: number;
}

const BAR_CELLS = 16;
const EIGHTHS = " ▏▎▍▌▋▊▉";
const MAX_ROWS = 15;
const MAX_NAME_CHARS = 48;

/** `tokens` is null when the database cannot be read. */
export function statsReport(tokens: Tokens | null, activity: Activity, recording: boolean): string {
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

function activitySections({ stops, checks, denied, slowestChecks }: Activity): string[] {
  const counted = (name: string, count: number) => ({ name, figures: [count], size: count });
  const saved = checks.saved ? `Checks saved (${seconds(checks.savedMs)})` : "Checks saved";
  return [
    barTable(["What gate did", "count"], [
      counted("Stops checked", stops.checked),
      counted("Stops blocked", stops.blocked),
      counted("Fixed after a block", stops.fixed),
      counted("Let through still failing", stops.released),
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
  ];
}

function barTable([title, ...columns]: string[], rows: Row[]): string {
  if (!rows.length) return "";
  const shown = rows.slice(0, MAX_ROWS);
  const largest = Math.max(1, ...shown.map(({ size }) => size));
  const body = shown.map(({ name, figures, size }) => [
    `  ${clip(oneLine(String(name)), MAX_NAME_CHARS)}`,
    ...figures.map((figure) => figure.toLocaleString("en-US")),
    bar(size / largest),
  ]);
  const more = rows.length > MAX_ROWS
    ? `\n  … and ${rows.length - MAX_ROWS} more (see --json)`
    : "";
  const alignRight = columns.map((_, index) => index + 1);
  return table([[bold(title), ...columns.map(dim)], ...body], { indent: "", alignRight }) + more;
}

function bar(share: number): string {
  const eighths = Math.max(0, Math.ceil(share * BAR_CELLS * 8));
  return "█".repeat(eighths / 8) + EIGHTHS[eighths % 8].trim();
}
