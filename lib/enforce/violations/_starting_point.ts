import { join } from "@std/path";
import { bytesIn, readSnapshot, type Scope, textBeforeTurn } from "../../project/snapshot.ts";
import { mayHaveWritten } from "../../shell/may_have_written.ts";
import type { ToolUse } from "../../state/journal.ts";
import { statOf } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { type Examined, readExamined } from "./store.ts";

export interface ChangedFile {
  /** Relative to the root. */
  file: string;
  /** Its name before a move. */
  from?: string;
  /** Its text just before the tool call that has now finished, where the agent reports that. */
  original?: string | null;
}

/** A file as it was before the work on it that the gates have not seen yet. */
export interface StartingPoint {
  /** Null if it was absent, undefined if that is not known. */
  text(): Promise<string | null | undefined>;
  /** What other sessions did to the file after this time is not in `text`. */
  at: number;
  last?: Examined;
  /** The session's tool calls since the gates last looked that can have changed the file. */
  unseenWork: ToolUse[];
}

export async function startingPoint(
  scope: Scope,
  { file, from = file, original }: ChangedFile,
  tools: ToolUse[],
  stamp: string,
): Promise<StartingPoint> {
  const turnStart = tools[0]?.at ?? 0;
  const last = renamed(readExamined(scope, from), from, file);
  const current = last && last.at >= turnStart && last.stamp === stamp ? last : undefined;
  const at = current?.at ?? turnStart;
  const path = join(scope.project.root, from);
  const since = tools.filter((use) => use.at >= at);
  const edits = since.filter((use) => use.files?.includes(path));
  const others = since.filter((use) => use.kind === "shell" || use.kind === "unknown");
  const unseenWork = await mayHaveWritten(others) ? [...edits, ...others] : edits;

  // All that differs in `original` is then the work of the person or of another session.
  const onlyThisEdit = unseenWork.length === edits.length &&
    new Set(edits.map(({ phase }) => phase)).size === edits.length;
  if (original !== undefined && onlyThisEdit) {
    return { text: () => Promise.resolve(original), at: Infinity, last, unseenWork };
  }
  async function text() {
    const before = current?.text ?? await checkedOutText(scope, from, turnStart) ??
      await textBeforeTurn(scope, from, original);
    return before === undefined ? last?.text : before;
  }
  const snapshot = statOf(scope.session.projectPath(scope.project.root, "snapshot.json"));
  const textTime = current?.at ?? Math.min(turnStart, snapshot?.mtime?.getTime() ?? 0);
  return { text, at: textTime, last, unseenWork };
}

/** The file in the last commit from before the turn that a checkout, pull or merge brought in. */
async function checkedOutText(scope: Scope, file: string, turnStart: number) {
  const tree = readSnapshot(scope)?.tree;
  if (!tree?.head || tree.files.some(({ path }) => path === file)) return undefined;
  const older = `--min-age=${Math.max(0, Math.floor(turnStart / 1000) - 1)}`;
  const range = [`${tree.head}..HEAD`, "--", `:(literal)${file}`];
  const head = await tryGit(scope.project.root, ["rev-list", "-1", older, ...range]);
  const bytes = head && await bytesIn(scope, { head, files: [] }, file);
  return bytes ? new TextDecoder().decode(bytes) : undefined;
}

function renamed(examined: Examined | undefined, from: string, to: string): Examined | undefined {
  const move = <F extends { file: string }>(findings: F[]) =>
    findings.map((finding) => finding.file === from ? { ...finding, file: to } : finding);
  return examined && { ...examined, own: move(examined.own), old: move(examined.old) };
}
