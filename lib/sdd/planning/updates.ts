// Each update sets values and never counts on from the old ones, so a second run changes nothing.
import { escape } from "@std/regexp";
import {
  cellsOf,
  checkboxLabel,
  type Line,
  Markdown,
  setCell,
  setField,
  tablesIn,
  tick,
} from "./_markdown.ts";
import { phaseNumberOf } from "./phases.ts";

/** What is true once a plan is finished. */
export interface Completion {
  /** Without padding, such as `2.1`. */
  phase: string;
  /** Such as `Phase 01 P02`. */
  label: string;
  planFile: string;
  inPhase: { finished: number; total: number };
  inProject: { finished: number; total: number };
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
  const { inPhase: { finished, total }, inProject, at } = completion;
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
  const percent = Math.round(100 * inProject.finished / (inProject.total || 1));
  const bar = "█".repeat(Math.round(percent / 10)).padEnd(10, "░");
  const status = finished < total ? "Ready to execute" : "Phase complete — ready for verification";
  return unfound({
    "Plan": change("Current Plan", advance) || change("Plan", advance),
    "Status": set("Status", status),
    "Last activity": set("Last activity", at.slice(0, 10)),
    "Progress": set("Progress", `[${bar}] ${percent}%`),
    "a table under Performance Metrics": addMetric(document, completion),
    "Last session": [set("Last session", at), set("Last date", at)].includes(true),
    "Stopped at": set("Stopped at", `Completed ${completion.planFile} (SDD)`),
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

function editRoadmap(document: Markdown, { phase, inPhase, at }: Completion): string[] {
  const complete = inPhase.finished >= inPhase.total;
  const [count, date] = [`${inPhase.finished}/${inPhase.total}`, at.slice(0, 10)];
  const titles = (text = "") => phaseNumberOf(text.match(/^phase +(.*)/i)?.[1] ?? "") === phase;

  const rows = tablesIn(document.prose).flatMap(({ columns, rows }) => {
    const at = (pattern: RegExp) => columns.findIndex((column) => pattern.test(column));
    const numbered = columns.includes("#") ? at(/^#$/) : at(/^phase$/);
    const isOurs = (row: Line) => {
      const cell = cellsOf(row)[numbered]?.replace(/^\[?(phase +)?/i, "") ?? "";
      return phaseNumberOf(cell) === phase && !/^[\d.]+ ?[-–] ?\d/.test(cell);
    };
    // A table of requirements names phases too, but not first.
    if (columns.slice(0, numbered).some((column) => column.startsWith("req"))) return [];
    return rows.filter(isOurs).filter((row) =>
      [
        setCell(row, at(/^plans/), count),
        setCell(row, at(/^status/), complete ? "Complete" : "In Progress"),
        setCell(row, at(/^(completed|date)/), complete ? date : ""),
      ].includes(true)
    );
  });
  const box = document.prose.find((line) => titles(checkboxLabel(line)));
  if (complete && box) {
    tick(box);
    const end = box.text.trimEnd().length;
    const note = /completed \d{4}/i.test(box.text) ? "" : ` (completed ${date})`;
    box.text = box.text.slice(0, end) + note + box.text.slice(end);
  }
  // A phase that was inserted can sit under a deeper heading, inside this one's section.
  const section = document.section(titles);
  const inner = section.findIndex(({ text }) => /^#+[ *]+phase +\d/i.test(text));
  const own = (inner < 0 ? section : section.slice(0, inner))
    .filter(({ text }) => !/^\s*plans:\s*$/i.test(text));
  const plans = `${count} plans ${complete ? "complete" : "executed"}`;
  return unfound({
    [`a progress row for phase ${phase}`]: rows.length > 0,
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
