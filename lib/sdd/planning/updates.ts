// Each update sets values and never counts on from the old ones, so a second run changes nothing.
import { escape } from "@std/regexp";
import {
  cellsOf,
  checkboxLabel,
  Markdown,
  setCell,
  setField,
  tablesIn,
  tick,
} from "./_markdown.ts";
import { phaseNumberOf, placesOf } from "./roadmap.ts";

/** What is true once a plan is finished. */
export interface Completion {
  /** Without padding, such as `2.1`. */
  phase: string;
  phaseName: string;
  /** Such as `01-02`. */
  plan: string;
  /** Such as `Phase 01 P02`. */
  label: string;
  planFile: string;
  inPhase: { finished: number; total: number };
  /** The plans and the phases of the milestone. */
  inProject: { finished: number; total: number };
  phases: { finished: number; total: number };
  requirements: string[];
  /** An ISO timestamp. */
  at: string;
  /** Such as `12min`. */
  duration: string;
  tasks: number;
  files: number;
}

/** Each editor changes its document, and returns what it could not find there. */
const EDITORS = {
  "STATE.md": editState,
  "ROADMAP.md": editRoadmap,
  "REQUIREMENTS.md": editRequirements,
};

type UpdatedFile = keyof typeof EDITORS;
export const UPDATED_FILES = Object.keys(EDITORS) as UpdatedFile[];

export function update(file: UpdatedFile, text: string, completion: Completion) {
  const document = new Markdown(text);
  const missing = EDITORS[file](document, completion);
  return { text: document.toString(), missing };
}

function editState(document: Markdown, completion: Completion): string[] {
  const { inPhase: { finished, total }, inProject, phases, at } = completion;
  const own = document.section((title) => /^current position/i.test(title));
  const session = document.section((title) => /^session/i.test(title));
  const change = (label: string, value: (old: string) => string) =>
    [own, session, document.prose].some((lines) => setField(lines, label, value));
  const set = (label: string, value: string) => change(label, () => value);

  const next = Math.min(finished + 1, total);
  const advance = (old: string) => {
    if (/^\d+$/.test(old)) return String(next).padStart(old.startsWith("0") ? old.length : 0, "0");
    return `${next} of ${total}${/^\d+ of \d+$/.test(old) ? "" : " in current phase"}`;
  };
  const share = (count: typeof phases) => count.finished / (count.total || 1);
  // Where get-shit-done counts phases too, one that is not planned yet holds the figure down.
  const countsPhases = document.frontMatter.some(({ text }) => text.includes("total_phases:"));
  const percent = Math.round(100 * Math.min(share(inProject), countsPhases ? share(phases) : 1));
  const bar = "█".repeat(Math.round(percent / 10)).padEnd(10, "░");
  const status = finished < total ? "Ready to execute" : "Phase complete — ready for verification";
  const stoppedAt = `Completed ${completion.planFile} (SDD)`;
  const { phase, phaseName } = completion;
  const hasMoved = (old: string) => phaseNumberOf(old) !== phase;
  const namesPhase = [
    change("Current Phase", (old) => hasMoved(old) ? phase : old),
    setField(own, "Phase", (old) => {
      return hasMoved(old) ? `${phase}${old.match(/ of \d+/)?.[0] ?? ""} (${phaseName})` : old;
    }),
  ].includes(true);
  const frontMatter = {
    ...namesPhase && hasMoved(document.frontField("current_phase") ?? "") &&
      { current_phase: phase, current_phase_name: phaseName },
    current_plan: next,
    status: finished < total ? "executing" : "verifying",
    stopped_at: stoppedAt,
    last_updated: at,
    last_activity: at.slice(0, 10),
    last_activity_desc: stoppedAt,
    "progress.total_phases": phases.total,
    "progress.completed_phases": phases.finished,
    "progress.total_plans": inProject.total,
    "progress.completed_plans": inProject.finished,
    "progress.percent": percent,
  };
  for (const [key, value] of Object.entries(frontMatter)) document.setFrontField(key, value);
  return unfound({
    "Plan": change("Current Plan", advance) || change("Plan", advance),
    "Status": set("Status", status),
    "Last activity": set("Last activity", at.slice(0, 10)),
    "Progress": set("Progress", `[${bar}] ${percent}%`),
    "a table under Performance Metrics": addMetric(document, completion),
    "Last session": [set("Last session", at), set("Last date", at)].includes(true),
    "Stopped at": set("Stopped at", stoppedAt),
    "Resume file": set("Resume file", "None"),
  });
}

function addMetric(document: Markdown, { label, duration, tasks, files }: Completion): boolean {
  const [table] = tablesIn(document.section((title) => /^performance metrics/i.test(title)));
  if (!table) return false;
  const values: [RegExp, string][] = [
    [/^plans/, "1"],
    [/duration|total|time|avg|average/, duration],
    [/task/, `${tasks} tasks`],
    [/file/, `${files} files`],
  ];
  const cells = table.columns.slice(1)
    .map((column) => values.find(([pattern]) => pattern.test(column))?.[1] ?? "-");
  const text = `| ${[label, ...cells].join(" | ")} |`;
  const row = table.rows.find((row) => cellsOf(row)[0] === label) ??
    table.rows.find((row) => cellsOf(row).every((cell) => /^[-–—]?$/.test(cell)));
  if (row) row.text = text;
  else document.insertAfter(table.last, text);
  return true;
}

function editRoadmap(document: Markdown, { phase, plan, inPhase, at }: Completion): string[] {
  const complete = inPhase.finished >= inPhase.total;
  const [count, date] = [`${inPhase.finished}/${inPhase.total}`, at.slice(0, 10)];
  const { lines, box, rows, section = [] } = placesOf(document, phase);
  const updated = rows.filter(({ row, column }) =>
    [
      setCell(row, column(/^plans/), count),
      setCell(row, column(/^status/), complete ? "Complete" : "In Progress"),
      setCell(row, column(/^(completed|date)/), complete ? date : ""),
    ].includes(true)
  );
  const namesPlan = new RegExp(String.raw`^(plan )?${escape(plan)}(?![a-z\d]|[-.]\d)`, "i");
  const planBox = lines.findLast((line) => namesPlan.test(checkboxLabel(line) ?? ""));
  if (planBox) tick(planBox);
  if (complete && box) {
    tick(box);
    const end = box.text.trimEnd().length;
    const note = /completed \d{4}/i.test(box.text) ? "" : ` (completed ${date})`;
    box.text = box.text.slice(0, end) + note + box.text.slice(end);
  }
  const own = section.filter(({ text }) => !/^\s*plans:\s*$/i.test(text));
  const plans = `${count} plans ${complete ? "complete" : "executed"}`;
  return unfound({
    [`a progress row for phase ${phase}`]: updated.length > 0,
    [`a Plans line under Phase ${phase}`]: setField(own, "Plans", () => plans),
    [`a checkbox for phase ${phase}`]: !complete || !!box,
  });
}

function editRequirements(document: Markdown, { requirements }: Completion): string[] {
  const tables = tablesIn(document.prose);
  return requirements.flatMap((id) => {
    const starts = new RegExp(String.raw`^\[?${escape(id)}(?![a-z\d]|[-._][a-z\d])`, "i");
    const boxes = document.prose.filter((line) => starts.test(checkboxLabel(line) ?? ""));
    boxes.forEach(tick);
    const rows = tables.flatMap(({ columns, rows }) => {
      const status = columns.indexOf("status");
      return rows.filter((row) => starts.test(cellsOf(row)[0] ?? "")).filter((row) =>
        /^\W*complete/i.test(cellsOf(row)[status] ?? "") || setCell(row, status, "Complete")
      );
    });
    return unfound({
      [`a checkbox for ${id}`]: boxes.length > 0,
      [`a status row for ${id}`]: rows.length > 0,
    });
  });
}

function unfound(found: Record<string, boolean>): string[] {
  return Object.keys(found).filter((name) => !found[name]);
}
