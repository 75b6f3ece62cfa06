import { join } from "@std/path";
import { readText } from "../../system/files.ts";
import { gatesStamp, rememberAppliesTo } from "../code_changes.ts";
import type { Fault } from "../faults.ts";
import { gatedPaths, type GateFinding, unignored } from "../gates/findings.ts";
import { matchFindings, without } from "../gates/match_findings.ts";
import { type GateScope, runInSession } from "../gates/run_project_gates.ts";
import { earlierFindings } from "./_earlier_findings.ts";
import { type ChangedFile, type StartingPoint, startingPoints } from "./_starting_points.ts";
import { readStanding, standingIn, storeExamined, type Violation } from "./store.ts";

/** What the gates found in some changed files. All but `repeated` is news to the session. */
export interface Examination {
  raised: Violation[];
  repeated: Violation[];
  /** Critical, but there before the agent's change. */
  old: GateFinding[];
  warnings: GateFinding[];
  faults: Fault[];
}

/** How many changed files count as possible causes of a finding in another file. */
const MAX_SUSPECTS = 200;

interface Subject extends StartingPoint {
  file: string;
  now: string;
  critical: GateFinding[];
  warnings: GateFinding[];
}

/**
 * Runs the project's gates on changed files, and stores what the session brought in as violations.
 * With `onlyUnseen`, a file is left out unless the session may have changed it since they last ran.
 */
export async function examine(
  scope: GateScope,
  changes: ChangedFile[],
  { subagent, onlyUnseen }: { subagent?: string; onlyUnseen?: boolean },
): Promise<Examination> {
  const { project, session } = scope;
  const [at, stamp] = [Date.now(), gatesStamp(project.root)];
  const startOf = startingPoints(scope, stamp);
  const isGated = await gatedPaths(project);
  const subjects = new Map<string, Subject>();
  for (const change of changes.filter(({ file }) => isGated(file))) {
    const { file } = change;
    const start = await startOf(change);
    const now = readText(join(project.root, file)) ?? "";
    // A violation that was lifted because its gate failed once is still in the file.
    const lapsed = start.last?.own.length && start.last.text === now && !readStanding(scope, file);
    if (onlyUnseen && !start.unseen && !lapsed) continue;
    subjects.set(file, { ...start, file, now, critical: [], warnings: [] });
  }

  const { findings, faults, appliesTo } = await runInSession(scope, [...subjects.keys()]);
  if (appliesTo && !faults.length) rememberAppliesTo(project.root, { stamp, appliesTo });
  const [first] = subjects.values();
  const subjectOf = ({ file }: GateFinding) => subjects.get(file) ?? first;
  for (const found of findings) {
    subjectOf(found)[found.critical ? "critical" : "warnings"].push(found);
  }
  const earlier = Map.groupBy(await findingsAtStart(scope, [...subjects.values()]), subjectOf);
  const foreign = findings.some(({ critical }) => critical)
    ? standingIn(project.root).filter(({ sessionId }) => sessionId !== session.id)
      .flatMap(({ violations }) => violations)
    : [];

  const soundStamp = faults.length ? "" : stamp;
  const result: Examination = { raised: [], repeated: [], old: [], warnings: [], faults };
  for (const subject of subjects.values()) {
    const { file, critical, warnings, last } = subject;
    // The next snapshot will know these, and a stop can have thousands of them.
    if (onlyUnseen && !last && !critical.length && !warnings.length) continue;
    const notOwn = [
      ...withoutOwn(earlier.get(subject) ?? [], subject),
      ...foreign.filter(({ since }) => since >= subject.at),
    ];
    const fresh = without(critical, notOwn);
    const known = matchFindings(fresh, last?.own ?? []);
    const own = fresh.map((found): Violation => ({
      since: at,
      subagent,
      ...known.get(found),
      ...found,
    }));
    const old = without(critical, fresh);
    const stand = await unignored(project, own);
    const raised = without(stand, readStanding(scope, file)?.violations ?? []);
    // A gate that broke has not cleared what it found before.
    own.push(...last?.own.filter((one) => faults.some(({ path }) => path === one.source)) ?? []);
    const examined = { at, stamp: soundStamp, text: subject.now, own, old, warnings };
    const stray = stand.some((one) => !subjects.has(one.file));
    const suspects = stray ? [...subjects.keys()].slice(0, MAX_SUSPECTS) : undefined;
    storeExamined(scope, file, examined, { violations: stand, suspects });

    result.raised = result.raised.concat(raised);
    result.repeated = result.repeated.concat(without(stand, raised));
    result.old = result.old.concat(without(old, last?.old ?? []).filter((f) => f.file === file));
    result.warnings = result.warnings.concat(without(warnings, last?.warnings ?? []));
  }
  const [old, warnings] = await Promise.all(
    [result.old, result.warnings].map((list) => unignored(project, list)),
  );
  // A gate that looks at the whole project repeats itself for each file that is edited.
  const elsewhere = warnings.filter(({ file }) => !subjects.has(file));
  const told = elsewhere.length && !session.once(JSON.stringify(elsewhere));
  return { ...result, old, warnings: told ? without(warnings, elsewhere) : warnings };
}

/** The critical findings at each file's starting point. The gates run only if they have to. */
async function findingsAtStart(scope: GateScope, subjects: Subject[]): Promise<GateFinding[]> {
  const texts = new Map<string, string | null>();
  const remembered: GateFinding[][] = [];
  for (const { file, critical, last, text } of subjects.filter((one) => one.critical.length)) {
    const before = await text() ?? null;
    const known = last?.text === before ? [...last.old, ...last.own] : [];
    if (without(critical, known).length) texts.set(file, before);
    else remembered.push(known);
  }
  const doubtful = subjects.filter(({ file }) => texts.has(file)).flatMap((one) => one.critical);
  const settled = new Set(subjects.map(({ file }) => file).filter((file) => !texts.has(file)));
  // The change to a file without findings can be the cause of those in another.
  const others = doubtful.length ? subjects.filter(({ file }) => settled.has(file)) : [];
  for (const { file, text } of others.slice(0, MAX_SUSPECTS)) {
    const before = await text();
    if (before !== undefined) texts.set(file, before);
  }
  const found = await earlierFindings(scope, texts, doubtful);
  return [...remembered.flat(), ...found.filter((f) => f.critical && !settled.has(f.file))];
}

/** What the session brought in stays its own, however many turns ago that was. */
function withoutOwn(earlier: GateFinding[], { last }: Subject): GateFinding[] {
  const own = matchFindings(without(earlier, last?.old ?? []), last?.own ?? []);
  return earlier.filter((finding) => !own.has(finding));
}
