import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { update, UPDATED_FILES } from "../../../lib/sdd/planning/updates.ts";
import { sample } from "../../sdd/_phases.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const HALF = {
  phase: "1",
  phaseName: "Slug Core",
  plan: "01-01",
  phases: { finished: 0, total: 4 },
  label: "Phase 01 P01",
  planFile: "01-01-PLAN.md",
  inPhase: { finished: 1, total: 2 },
  inProject: { finished: 1, total: 3 },
  requirements: ["SLUG-01"],
  at: "2026-04-05T06:07:08.000Z",
  duration: "12min",
  tasks: 3,
  files: 2,
};
const WHOLE = { ...HALF, label: "Phase 01 P02", inPhase: { finished: 2, total: 2 } };

/** The lines that an update puts in. */
function newLines(file, text, completion = HALF) {
  const old = text.split("\n");
  return update(file, text, completion).text.split("\n").filter((line) => !old.includes(line));
}

Deno.test("the state moves on, and its metric fits the table", () => {
  assertEquals(newLines("STATE.md", sample("STATE.md")), [
    "Plan: 2 of 2 in current phase",
    "Last activity: 2026-04-05",
    "Progress: [███░░░░░░░] 33%",
    "| Phase 01 P01 | 1 | 12min | 12min |",
    "Last session: 2026-04-05T06:07:08.000Z",
    "Stopped at: Completed 01-01-PLAN.md (SDD)",
  ]);
  const { text, missing } = update("STATE.md", sample("STATE.md"), HALF);
  assert(!text.includes("| - |") && !missing.length);
  assertEquals(newLines("STATE.md", text, WHOLE), [
    "Status: Phase complete — ready for verification",
    "| Phase 01 P02 | 1 | 12min | 12min |",
  ]);
});

Deno.test("bold fields are found, code is not, and what is missing is named", () => {
  const text = [
    "---\nstatus: executing\nprogress:\n  percent: 0\n---\n```\nProgress: none\n```",
    "**Current Plan:** 01\n- **STATUS**: Planning  ",
    "## Performance Metrics\n| Plan | Duration | Tasks | Files |\n|-|-|-|-|",
  ].join("\n");
  assertEquals(newLines("STATE.md", text), [
    "  percent: 33",
    "**Current Plan:** 02",
    "- **STATUS**: Ready to execute  ",
    "| Phase 01 P01 | 12min | 3 tasks | 2 files |",
  ]);
  assertEquals(
    update("STATE.md", text, HALF).missing,
    ["Last activity", "Progress", "Last session", "Stopped at", "Resume file"],
  );
});

Deno.test("the state's front matter follows its body, and gains no key", () => {
  const state = (...fields) => `---\n${fields.join("\n")}\n---\n## Current Position\n`;
  const before = state(
    'current_phase: "07"\nstatus: planning # by hand\nstopped_at: >-\n  Two\n  lines',
    "last_updated: '2020-01-01T00:00:00.000Z'\nother:\n  percent: 5",
    "progress:\n  total_phases: 1\n  completed_plans: 0\n  percent: 0",
  );
  const after = state(
    'current_phase: "1"\nstatus: verifying # by hand\nstopped_at: Completed 01-01-PLAN.md (SDD)',
    'last_updated: "2026-04-05T06:07:08.000Z"\nother:\n  percent: 5',
    "progress:\n  total_phases: 4\n  completed_plans: 1\n  percent: 25",
  );
  const facts = { ...WHOLE, phases: { finished: 1, total: 4 } };
  assertEquals(
    update("STATE.md", `${before}Phase: 7 of 9 (Old)\nProgress: none`, facts).text,
    `${after}Phase: 1 of 9 (Slug Core)\nProgress: [███░░░░░░░] 25%`,
  );
});

Deno.test("only the plan's own box is ticked, and not in a milestone that has shipped", () => {
  const old = "<details>\n- [ ] Phase 1: Old\n- [ ] 01-01 old\n</details>";
  const boxes = ["**01-01**: A", "01-010: B", "01-01b: C", "01-01.1: D", "01-02: after 01-01"];
  const text = `### Phase 1: New\n${boxes.map((box) => `- [ ] ${box}\n`).join("")}${old}`;
  assertEquals(newLines("ROADMAP.md", text, WHOLE), ["- [x] **01-01**: A"]);
});

Deno.test("the roadmap shows a finished phase", () => {
  assertEquals(newLines("ROADMAP.md", sample("ROADMAP.md"), WHOLE), [
    "- [x] **Phase 1: Slug Core** - The slug function and a command that calls it (completed 2026-04-05)",
    "**Plans**: 2/2 plans complete",
    "- [x] 01-01: The slug function and its length limit",
    "| 1. Slug Core | 2/2 | Complete | 2026-04-05 |",
  ]);
});

Deno.test("the roadmap is edited by its headers, and in the one phase alone", () => {
  const text = [
    "- [ ] **Phase 1.1: B**\n- [ ] **Phase 10: C**\n- [ ] Phase 01: A",
    "### Phase 01: A\nPlans:\n#### Phase 1.1: B\n**Plans:** TBD\n### Phase 10: C\n**Plans:** TBD\n",
    "| Phase | Milestone | Plans Complete | Status | Completed |\n|--|--|--|--|--|",
    "| 1.1 B | v1 | 0/1 | - | - |\n| 10. C | v1 | 0/1 | - | - |\n| 01. A \\| a | v1 | 0/2 | - |  |",
  ].join("\n");
  assertEquals(newLines("ROADMAP.md", text, WHOLE), [
    "- [x] Phase 01: A (completed 2026-04-05)",
    "| 01. A \\| a | v1 | 2/2 | Complete | 2026-04-05 |",
  ]);
  assertEquals(update("ROADMAP.md", text, WHOLE).missing, ["a Plans line under Phase 1"]);
});

Deno.test("only the plan's own requirements are marked", () => {
  const text = `- [ ] **SLUG-010**: Another\n${sample("REQUIREMENTS.md")}`;
  const completion = { ...HALF, requirements: ["SLUG-01", "C++.*"] };
  assertEquals(newLines("REQUIREMENTS.md", text, completion), [
    "- [x] **SLUG-01**: A title becomes lower-case words joined by single hyphens",
    "| SLUG-01 | Phase 1 | Complete |",
  ]);
  assertEquals(
    update("REQUIREMENTS.md", text, completion).missing,
    ["a checkbox for C++.*", "a status row for C++.*"],
  );
});

const file = fc.constantFrom(...UPDATED_FILES);
const completion = fc.constantFrom(HALF, WHOLE);

Deno.test("an update keeps the byte order mark, line endings and text around it", async () => {
  const prose = fc.string({ unit: "grapheme" }).map((text) =>
    `Note ${text.replace(/[\r\n]/g, "")}`
  );
  const [mark, ending] = [fc.constantFrom("", "\uFEFF"), fc.constantFrom("\n", "\r\n", "\r")];
  await fc.assert(
    fc.property(file, completion, mark, ending, prose, (name, facts, mark, ending, note) => {
      const saved = (text) => mark + `${note}\n${text}\n${note}`.replaceAll("\n", ending);
      const clean = update(name, sample(name), facts).text;
      assertEquals(update(name, saved(sample(name)), facts).text, saved(clean));
    }),
    SEEDED,
  );
});

Deno.test("on any jumble of lines, an update loses none and a second changes nothing", async () => {
  const known = UPDATED_FILES.flatMap((name) => sample(name).split("\n"));
  const odd = ["```", "---", "<!--", "-->", "|", "| 1 |", "Plan:", "|-|", "KEEP $& $1"];
  const damage = fc.array(
    fc.tuple(fc.nat(50), fc.nat(2), fc.constantFrom(...known, ...odd, ...odd)),
  );
  await fc.assert(
    fc.property(file, completion, damage, (name, facts, edits) => {
      const lines = sample(name).split("\n");
      for (const [at, cut, line] of edits) lines.splice(at, cut, line);
      const once = update(name, lines.join("\n"), facts).text;
      assertEquals(update(name, once, facts).text, once);
      const untouchable = (all) => all.filter((line) => !/^[|-]|:/.test(line));
      assertEquals(untouchable(once.split("\n")), untouchable(lines));
    }),
    SEEDED,
  );
});
