import { findProject, mainCheckout } from "../project/find_project.ts";
import {
  type LoggedEntry,
  readLog,
  type StopOutcome,
  totalUsage,
  type Usage,
} from "../state/log.ts";
import { isOfProject, type StatsFilter } from "./filter.ts";

interface SlowCheck {
  check: string;
  project: string;
  runs: number;
  meanMs: number;
  maxMs: number;
}

/** What gate did, as far back as its log goes. */
export interface Activity {
  /** `checked` is the sum of the outcomes in which the gates ran. */
  stops: Record<"checked" | StopOutcome, number>;
  /** `saved`: a known pass stood in for a run. */
  checks: { run: number; saved: number; savedMs: number };
  denied: { total: number; byGate: { gate: string; count: number }[] };
  slowestChecks: SlowCheck[];
  /** What `gate sdd` spent on each phase, the latest first. */
  phases: ({ project: string; phase: string; agents: number } & Usage)[];
}

type CheckEntry = LoggedEntry & { type: "check" };

const CHECKED = [
  "passed",
  "fixed",
  "partial",
  "blocked",
  "released",
  "paused",
  "unverified",
] as const;
const UNCHECKED = ["bypassed", "deferred", "unchanged"] as const;
const SLOWEST_SHOWN = 5;
const DAY_MS = 24 * 60 * 60 * 1000;

export function readActivity(filter: StatsFilter): Activity {
  const entries = entriesWithin(filter);
  const outcomes = entries.flatMap((entry) => entry.type === "stop" ? entry.outcome : []);
  const count = (...wanted: StopOutcome[]) => outcomes.filter((o) => wanted.includes(o)).length;
  const byOutcome = [...CHECKED, ...UNCHECKED].map((outcome) => [outcome, count(outcome)]);

  const checks = entries.filter((entry) => entry.type === "check");
  const saved = checks.filter(({ reused }) => reused);
  const run = checks.filter(({ reused, status }) =>
    !reused && status !== "skipped" && status !== "could not run"
  );

  const denials = entries.filter((entry) => entry.type === "denied");
  const byGate = [...Map.groupBy(denials, ({ gate }) => gate)]
    .map(([gate, { length }]) => ({ gate, count: length })).sort((a, b) => b.count - a.count);
  return {
    stops: { checked: count(...CHECKED), ...Object.fromEntries(byOutcome) },
    checks: { run: run.length, saved: saved.length, savedMs: totalMs(saved) },
    denied: { total: denials.length, byGate },
    slowestChecks: slowest(run),
    phases: phasesIn(entries),
  };
}

/** The entries that pass `filter`, each under its project's main checkout. */
function entriesWithin(filter: StatsFilter): LoggedEntry[] {
  const checkouts = new Map<string, string>();
  const entries: LoggedEntry[] = [];
  for (const entry of readLog()) {
    const earlyBy = (filter.since ?? 0) - Date.parse(entry.time);
    // Within a day's file, hooks that ran at once may be out of order.
    if (earlyBy > DAY_MS) break;
    const root = entry.project;
    if (!root || earlyBy > 0) continue;
    if (!checkouts.has(root)) checkouts.set(root, mainCheckout(findProject(root)));
    const project = checkouts.get(root)!;
    if (isOfProject(project, filter)) entries.push({ ...entry, project });
  }
  return entries;
}

function phasesIn(entries: LoggedEntry[]): Activity["phases"] {
  const spent = entries.filter((entry) => entry.type === "sdd");
  const groups = Map.groupBy(spent, ({ project, phase }) => `${project}\0${phase}`);
  return [...groups.values()].map((group) => ({
    project: group[0].project!,
    phase: group[0].phase,
    agents: group.filter(({ agents }) => agents).length,
    ...totalUsage(group),
  }));
}

function slowest(runs: CheckEntry[]): SlowCheck[] {
  const groups = Map.groupBy(runs, ({ project, check }) => `${project}\0${check}`);
  return [...groups.values()].map((group) => ({
    check: group[0].check,
    project: group[0].project!,
    runs: group.length,
    meanMs: Math.round(totalMs(group) / group.length),
    maxMs: group.reduce((longest, { ms }) => Math.max(longest, ms), 0),
  })).sort((a, b) => b.meanMs - a.meanMs).slice(0, SLOWEST_SHOWN);
}

function totalMs(checks: CheckEntry[]): number {
  return checks.reduce((total, { ms }) => total + ms, 0);
}
