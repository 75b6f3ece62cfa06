import { join, relative } from "@std/path";
import { configEntry, keyOf, labelOf, listChecks, wholeOf } from "../../lib/checks/label.ts";
import { digest } from "../../lib/checks/report/digest.ts";
import { PROJECT_CONFIG } from "../../lib/config/load.ts";
import type { Blame, Check, CheckResult } from "../../lib/model/checks.ts";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { MAX_MESSAGE_CHARS } from "../../lib/model/limits.ts";
import type { Session } from "../../lib/model/project.ts";
import { realPath } from "../../lib/system/files.ts";
import { clip, counted, fitTogether, grouped, listed } from "../../lib/text/wording.ts";

type Context = HookContext<"stop">;

/** One check's part of a block. */
interface Section {
  result: CheckResult;
  verdict: string;
  count: number;
  /** The turn brought none of its failures. */
  onlyOld?: boolean;
  /** Only its count is given. */
  isBrief?: boolean;
}

const WORDING: Record<Check["kind"], { headline: string; problem: string }> = {
  test: { headline: "Tests failing", problem: "failing tests" },
  lint: { headline: "Lint errors", problem: "lint errors" },
  typecheck: { headline: "Type errors", problem: "type errors" },
  build: { headline: "Build failing", problem: "the build" },
  format: { headline: "Formatting errors", problem: "the formatting" },
  other: { headline: "Checks failing", problem: "failing checks" },
};
/** Leaves room for the closing line and for a short finding from another gate. */
const MAX_REPORT_CHARS = MAX_MESSAGE_CHARS - 900;
const MAX_SECTIONS = 6;
/** A check that was ended early counts as many failures, so that getting as far as it is progress. */
const ENDED_WEIGHT = 1000;

/** Turns the results that are not passes into one block for the model and lines for the person. */
export function reportFailures(
  results: CheckResult[],
  context: Context,
  { isLate = false } = {},
): Finding[] {
  const { session, config } = context;
  const unsound = results.filter(({ status }) => status !== "passed" && status !== "skipped");
  const notices = unsound.filter(({ check }) => !check.required)
    .map(({ check, status }) => `the advisory check ${named(check)} ${status}.`);
  const required = unsound.filter(({ check }) => check.required);

  const sections: Section[] = [];
  const lacking = required.filter(({ blame }) => blame?.missing);
  for (const group of Map.groupBy(lacking, ({ blame }) => blame!.missing!.remedy).values()) {
    notices.push(missingNotice(group, session));
  }
  for (
    const result of required.filter((one) => one.status !== "failed" && !lacking.includes(one))
  ) {
    if (!isLate && session.once(`${result.status} ${keyOf(wholeOf(result.check))}`)) {
      sections.push(unfinishedSection(result));
    } else notices.push(unfinishedNotice(result));
  }
  const failed = required.flatMap((result) =>
    result.blame && result.status === "failed" ? failedSection(result, result.blame) : []
  );
  const old = failed.filter(({ onlyOld }) => onlyOld);
  const strict = config.stop.oldFailures === "block";
  sections.unshift(...failed.filter(({ onlyOld }) => !onlyOld));

  const block: Finding[] = [];
  if (sections.length || strict && !isLate && old.length) {
    const known = old.map((section) => strict ? section : { ...section, isBrief: true });
    const finding = blockFor([...sections, ...known], context, { isLate });
    const ended = results.filter(({ isEnded }) => isEnded).length;
    block.push({ ...finding, count: finding.count! + ended * ENDED_WEIGHT });
  } else if (old.length && !isLate && session.once(`old failures ${context.project.root}`)) {
    block.push(blockFor(old, context, { onlyTells: true }));
  } else if (old.length) {
    const remaining = old.map(({ result, count }) => `${count} in ${named(result.check)}`);
    notices.push(
      `failures ${originOf(...old.map(({ result }) => result))} remain: ${remaining.join(", ")}.`,
    );
  }
  return [...block, ...notices.map((notice) => ({ notice }))];
}

/** "Before this turn" is said only of what was seen before it. */
function originOf(...results: CheckResult[]): string {
  const wereSeen = results.every(({ blame }) => blame?.seenBefore);
  return wereSeen ? "from before this turn" : "also seen without this turn's changes";
}

/** One line for all the checks that the same command would bring back. */
function missingNotice(results: CheckResult[], session: Session): string {
  const [{ check, blame }] = results;
  const { remedy } = blame!.missing!;
  const things = [...new Set(results.map((result) => result.blame!.missing!.what))];
  const advice = session.once(`missing ${keyOf(check)}`)
    ? ` To do without ${labelOf(check)} instead, put ${
      configEntry(check, false)
    } in ${PROJECT_CONFIG}`
    : "";
  return `${
    listChecks(results.map(({ check }) => check))
  } could not run, so this turn is not verified: ` +
    `${listed(things, 4)} ${things.length > 1 ? "are" : "is"} missing.` +
    `${remedy ? ` To get ${things.length > 1 ? "them" : "it"}, run \`${remedy}\`.` : ""}${advice}`;
}

function failedSection(result: CheckResult, { fresh, old }: Blame): Section {
  if (!fresh) {
    const verdict = `has ${counted(old, "failure")} ${originOf(result)}`;
    return { result, verdict, count: old, onlyOld: true };
  }
  const verdict = old
    ? `failed: ${fresh} new, and ${grouped(old)} ${originOf(result)} (not shown)`
    : `failed${noteOn(result)}`;
  return { result, verdict, count: fresh };
}

function unfinishedSection(result: CheckResult): Section {
  const verdict = result.status === "timed out"
    ? `timed out after ${Math.round(result.ms / 1000)} s. See whether your change makes it hang`
    : `could not run${noteOn(result)}. See whether your change is why`;
  return { result, verdict, count: 1 };
}

function unfinishedNotice(result: CheckResult): string {
  const { check, status } = result;
  const advice = status === "timed out"
    ? `To give it longer, put ${configEntry(check, { timeout: Math.min(check.timeout * 3, 880) })}`
    : `To leave it out, put ${configEntry(check, false)}`;
  return `${named(check)} ${status}${
    noteOn(result)
  }, so this turn is not verified. ${advice} in ${PROJECT_CONFIG}`;
}

function blockFor(
  sections: Section[],
  context: Context,
  { onlyTells = false, isLate = false } = {},
): Finding {
  const failing = sections.filter(({ result, onlyOld }) =>
    result.status === "failed" && (!onlyOld || sections.every((section) => section.onlyOld))
  );
  const wordings = [...new Set(failing.map(({ result }) => WORDING[result.check.kind]))];
  const headlines = wordings.length ? wordings.map((w) => w.headline) : ["Checks did not finish"];
  const problems = wordings.map(({ problem }) => problem).join(" and ");
  const opening = onlyTells
    ? `These failures were ${
      failing.every(({ result }) => result.blame?.seenBefore)
        ? "there before this turn"
        : "not caused by this turn's changes"
    }. ` +
      "They need fixing only if that was your task; if not, say so and finish."
    : isLate
    ? `❌ ${
      headlines.join(", ")
    }. gate ran the rest of the checks after the last stop, and that turn's changes broke them. Fix ${problems}.`
    : [
      ...headlines.map((headline) => `❌ ${headline} - cannot exit`),
      ...problems ? [`Fix ${problems}, then finish.`] : [],
    ].join("\n");

  const shown = sections.slice(0, MAX_SECTIONS);
  const unshown = sections.slice(MAX_SECTIONS).map(({ result, count }) =>
    `${labelOf(result.check)} (${count})`
  );
  const closing = unshown.length ? [clip(`Also not passing: ${unshown.join(", ")}`, 400)] : [];
  const frames = shown.map((section) => frameOf(section, context));
  const fixed = [opening, ...frames.flat(), ...closing].join("\n\n").length;
  const room = Math.max(0, MAX_REPORT_CHARS - fixed);
  const describe = ({ result, isBrief }: Section, limit: number) =>
    isBrief ? "" : digest(result, limit, context.project.root);
  const digests = shown.map((section) => describe(section, room));
  const bodies = fitTogether(digests, room).map((share, index) => {
    const [head, foot] = frames[index];
    const body = share === digests[index] ? share : describe(shown[index], share.length);
    const onlyCounted = shown[index].onlyOld && !body;
    return [head, body, !onlyCounted && foot].filter(Boolean).join("\n");
  });
  return {
    message: [opening, ...bodies, ...closing].join("\n\n"),
    summary: sections.map(({ result }) => named(result.check)).join(", "),
    isOwed: sections.some(({ result }) => result.blame?.fresh),
    count: sections.reduce((sum, { count }) => sum + count, 0),
  };
}

/** The lines above and below a check's output. Its folder is given as seen from the agent's. */
function frameOf({ result, verdict }: Section, { event, project }: Context): [string, string] {
  const { name, run, folder } = wholeOf(result.check);
  const place = relative(realPath(event.cwd), join(project.root, folder));
  const head = `${name}: \`${clip(run, 200)}\`${place && ` in ${place}`} ${verdict}`;
  const foot = `Full log: ${result.logFile}${result.cut ? " (too long to keep its middle)" : ""}`;
  return [head, result.logFile ? foot : ""];
}

function named(check: Check): string {
  return `${labelOf(check)} (${clip(wholeOf(check).run, 80)})`;
}

function noteOn({ note }: CheckResult): string {
  return note ? ` (${note})` : "";
}
