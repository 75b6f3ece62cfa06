// The one answer to "whose change is this?", from the journal and the times of the files.
import { basename, join } from "@std/path";
import type { Project, Scope } from "../model/project.ts";
import type { Author, Change, ToolUse, Turn, TurnChange } from "../model/turn.ts";
import { writeRecord } from "../state/records.ts";
import { changedAt, exists, linkStatOf } from "../system/files.ts";
import { gitFields, tryGit } from "../system/git.ts";
import {
  hasStartedJob,
  leavesJob,
  mayHaveWritten,
  toolsInSession,
  toolsOfOtherSessions,
  writersAmong,
} from "./journal.ts";
import { authorsClock } from "./rewrites.ts";
import { snapshotTime } from "./snapshot.ts";
import { changesBetween } from "./tree.ts";

/** A file's time can lag the clock by a tick, and by two seconds where only seconds are kept. */
const LAG_MS = { fine: 20, coarse: 2000 };
const MOVES_HEAD = /\b(git|gh)\b[^\n]*\b(pull|merge|rebase|checkout|switch|reset|cherry-pick)\b/;
/** Git keeps one of these while it waits for conflicts to be resolved. */
const OPEN_OPERATIONS = ["MERGE_HEAD", "REBASE_HEAD", "CHERRY_PICK_HEAD", "REVERT_HEAD"];

/** A tool call from start to end. One whose end was not seen, or that left a job, never ends. */
interface Call extends ToolUse {
  end: number;
  /** When the tool itself was seen to finish. */
  finished?: number;
}

type UnattributedTurn = Pick<Turn, "baseline" | "tree" | "tools"> & { changes: Change[] };

export async function withAuthors(scope: Scope, turn: UnattributedTurn): Promise<TurnChange[]> {
  const { session, project: { root } } = scope;
  if (!turn.changes.length) return [];
  const began = snapshotTime(scope) || (turn.tools[0]?.at ?? Infinity);
  const calls = callsOf(turn.tools);
  const ownEdits = lastEdits(turn.tools);
  const writtenAt = authorsClock(scope);
  const editedByAgent = ({ path }: Change) =>
    writtenAt(join(root, path)) <= (ownEdits.get(join(root, path)) ?? -1);
  if (turn.changes.every(editedByAgent)) return turn.changes.map((c) => ({ ...c, by: "agent" }));

  const othersEdits = lastEdits(toolsOfOtherSessions(session, began));
  const incoming = await incomingPaths(scope.project, turn);
  const writers = await writersAmong(calls);
  const typed = await typingOf(writers);
  const hasJobs = writers.length > 0 && hasStartedJob(session);
  // An empty journal proves nothing where it could not have been written.
  const isBlind = !calls.length && !writeRecord(session.path("writable.json"), {});

  function authorOf(change: Change): Author {
    if (editedByAgent(change)) return "agent";
    const file = join(root, change.path);
    const time = writtenAt(file);
    if (exists(file) && time <= (othersEdits.get(file) ?? -1)) {
      return ownEdits.has(file) ? "unknown" : "other";
    }
    if (incoming(change.path) && !ownEdits.has(file)) return "incoming";
    const running = runningAt(writers, time);
    // A move keeps a file's time, and a deletion leaves none of its own.
    const isUndated = time < began || change.status === "deleted";
    const naming = (isUndated ? writers : running)
      .filter((call) =>
        call.command?.includes(basename(file)) || running.includes(call) && typed(call, file)
      );
    if (naming.length && naming.every(({ end }) => end < Infinity)) return "agent";
    if (!turn.baseline && !running.length && !ownEdits.has(file)) return "other";
    const isInDoubt = running.length || ownEdits.has(file) || hasJobs || isBlind ||
      isUndated && writers.length;
    return isInDoubt ? "unknown" : "other";
  }
  return turn.changes.map((change) => ({ ...change, by: authorOf(change) }));
}

/** What the agent answers for: all that is not surely someone else's. */
export function mayBeAgents({ by }: TurnChange): boolean {
  return by === "agent" || by === "unknown";
}

/** Those of the agent's changes whose text it wrote itself, and did not have a program write. */
export async function typedByAgent(scope: Scope, { changes, tools }: Turn): Promise<TurnChange[]> {
  const own = changes.filter(({ by }) => by === "agent");
  const [writtenAt, ownEdits] = [authorsClock(scope), lastEdits(tools)];
  const fileOf = ({ path }: Change) => join(scope.project.root, path);
  const isEdit = (file: string) => writtenAt(file) <= (ownEdits.get(file) ?? -1);
  if (own.map(fileOf).every(isEdit)) return own;
  const calls = callsOf(tools);
  const typed = await typingOf(calls);
  const isTyped = (file: string) =>
    runningAt(calls, writtenAt(file)).some((call) => typed(call, file));
  return own.filter((change) => isEdit(fileOf(change)) || isTyped(fileOf(change)));
}

/**
 * Who wrote what, over a whole session. What a program wrote during one of its calls is the
 * session's. A call that was never seen to end, and a job that it left, prove nothing.
 */
export class SessionAuthorship {
  /** When the session made its first call. */
  readonly began: number;
  /** A move keeps a file's time, so a file that looks old may then be where the session put it. */
  readonly hasMovedFiles: boolean;
  readonly #calls: Call[];
  readonly #editsByFile = new Map<string, Call[]>();
  readonly #writes = new Map<Call, Promise<boolean>>();
  readonly #writtenAt: (file: string) => number;
  readonly #turnBegan: number;
  #othersEdits?: Map<string, number>;

  constructor(readonly scope: Scope) {
    const tools = toolsInSession(scope.session);
    const calls = callsOf(tools).flatMap((call) =>
      call.finished ? { ...call, end: call.finished } : []
    );
    for (const call of calls) {
      for (const file of call.files ?? []) {
        if (!this.#editsByFile.get(file)?.push(call)) this.#editsByFile.set(file, [call]);
      }
    }
    this.began = tools[0]?.at ?? Infinity;
    this.hasMovedFiles = calls.some(({ command, files = [] }) =>
      command?.includes("mv ") || files.length > 1
    );
    this.#calls = calls.filter(({ kind }) => kind !== "edit");
    this.#writtenAt = authorsClock(scope);
    this.#turnBegan = snapshotTime(scope) || Infinity;
  }

  /** Whether a call of the session that can write any file was running at `time`. */
  async wasWriting(time: number): Promise<boolean> {
    for (const call of runningAt(this.#calls, time)) {
      if (!this.#writes.has(call)) this.#writes.set(call, mayHaveWritten([call]));
      if (await this.#writes.get(call)) return true;
    }
    return false;
  }

  /**
   * Whether the session wrote a file last, and not on top of what someone saved in this turn. Git
   * has no earlier version of an ignored file, so there the session must have written all of it.
   */
  async wroteFile(path: string, { isIgnored = false } = {}): Promise<boolean> {
    const file = join(this.scope.project.root, path);
    const edits = this.#editsByFile.get(file) ?? [];
    const born = linkStatOf(file)?.birthtime?.getTime() ?? 0;
    const written = this.#writtenAt(file);
    // An archive gives its files old times, and gate's own rewrite gives a file a new birth.
    const last = written === changedAt(file) ? Math.max(written, born) : written;
    const found = edits.map(({ found, files }) => found?.[files!.indexOf(file)] ?? 0)
      .filter((time, index) => isIgnored ? time && !index : time > this.#turnBegan);
    for (const time of [last, ...found, ...isIgnored && born ? [born] : []]) {
      if (runningAt(edits, time).length) continue;
      if (!await this.wasWriting(time)) return false;
      this.#othersEdits ??= lastEdits(toolsOfOtherSessions(this.scope.session, this.began));
      if (time === last && time <= (this.#othersEdits.get(file) ?? -1)) return false;
    }
    return true;
  }
}

function runningAt(calls: Call[], time: number): Call[] {
  const lag = time % 1000 ? LAG_MS.fine : LAG_MS.coarse;
  return calls.filter(({ at, end }) => at - lag <= time && time <= end);
}

/** A test of whether a call's command spelt out a file's text. Each is parsed at most once. */
async function typingOf(calls: Call[]): Promise<(call: Call, file: string) => boolean> {
  if (!calls.some(({ command }) => command)) return () => false;
  const { typedFiles } = await import("../shell/typed_files.ts");
  const tests = new Map<Call, (file: string) => boolean>();
  return (call, file) => {
    if (!tests.has(call)) tests.set(call, typedFiles(call.command ?? "", call.cwd));
    return tests.get(call)!(file);
  };
}

/** Whether a shell command has started, and not been seen to end. */
export function hasOpenCommand(tools: ToolUse[]): boolean {
  return callsOf(tools).some(({ kind, end }) => kind === "shell" && end === Infinity);
}

/** Pairs each finished entry of the journal with its start. */
function callsOf(tools: ToolUse[]): Call[] {
  const calls: Call[] = [];
  const open = new Map<string, Call[]>();
  for (const use of tools.filter(({ kind }) => kind !== "read")) {
    const key = `${use.tool} ${use.command ?? use.files}`;
    if (use.phase === "started") {
      calls.push({ ...use, end: Infinity });
      open.set(key, [...open.get(key) ?? [], calls.at(-1)!]);
      continue;
    }
    const end = leavesJob(use) ? Infinity : use.at;
    const started = open.get(key)?.pop();
    if (started) Object.assign(started, { end, finished: use.at });
    else calls.push({ ...use, at: 0, end, finished: use.files && use.at });
  }
  return calls;
}

/** When an edit tool last finished with each file. */
function lastEdits(tools: ToolUse[]): Map<string, number> {
  const finished = tools.filter(({ phase }) => phase === "finished").sort((a, b) => a.at - b.at);
  return new Map(finished.flatMap(({ files = [], at }) => files.map((file) => [file, at])));
}

/** The name of the commit that an unfinished merge, rebase, cherry-pick or revert brings in. */
export function openOperation({ gitFolder }: Project): string | undefined {
  return OPEN_OPERATIONS.find((name) => gitFolder && exists(join(gitFolder, name)));
}

/** Tells the files that git brought in from commits which were made before the turn. */
async function incomingPaths(project: Project, turn: UnattributedTurn) {
  const { root, gitFolder } = project;
  const { baseline, tree } = turn;
  if (!gitFolder || !baseline?.head || !tree?.head) return () => false;
  const open = openOperation(project);
  const range = open === "MERGE_HEAD" ? "HEAD...MERGE_HEAD" : `${open}^!`;
  const listing = ["diff", "--name-only", "--no-renames", "-z", range, "--"];
  const merging = new Set(open ? await gitFields(root, listing).catch(() => []) : []);

  const arrived = await arrivedCommit(project, turn);
  if (!arrived) return (path: string) => merging.has(path);
  const beyond = await changesBetween(root, { head: arrived, files: [] }, tree);
  const own = new Set(beyond.map(({ path }) => path));
  return (path: string) => merging.has(path) || !own.has(path);
}

/** The newest commit from before the turn that a pull, merge or switch in it has led to. */
export async function arrivedCommit({ root }: Project, turn: Omit<UnattributedTurn, "changes">) {
  const { baseline, tree, tools } = turn;
  if (!baseline?.head || !tree?.head || baseline.head === tree.head) return undefined;
  if (!tools.some(({ command = "" }) => MOVES_HEAD.test(command))) return undefined;
  const earlier = ["rev-list", "-1", `--min-age=${Math.floor(tools[0].at / 1000) - 1}`, tree.head];
  return await tryGit(root, [...earlier, `^${baseline.head}`]) || await tryGit(root, earlier);
}
