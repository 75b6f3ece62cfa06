import { join } from "@std/path";
import type { Scope } from "../../model/project.ts";
import { tryGit } from "../../system/git.ts";
import { bytesIn, textBeforeTurn } from "../../turn/earlier_content.ts";
import { mayHaveWritten, toolsInTurn } from "../../turn/journal.ts";
import { readSnapshot, snapshotTime } from "../../turn/snapshot.ts";
import { type ExaminedFile, readExamined } from "./store.ts";

/** Null for a file that was absent, undefined when it is not known. */
export type EarlierText = string | null | undefined;

export interface ChangedFile {
  /** Relative to the root. */
  file: string;
  /** Its name before a move. */
  from?: string;
  /** Its text just before the tool call that has now finished, where the agent reports that. */
  original?: EarlierText;
  /** Its text when the turn began, where the caller can read that for many files at once. */
  beforeTurn?: () => Promise<EarlierText>;
}

/** A file as it was before the work on it that the gates have not seen yet. */
export interface StartingPoint {
  text(): Promise<EarlierText>;
  /** What other sessions did to the file after this time is not in `text`. */
  at: number;
  last?: ExaminedFile;
  /** Whether the session can have changed the file since the gates last looked. */
  unseen: boolean;
}

/** Gives a function that finds a file's starting point. `stamp` is that of the gates now. */
export function startingPoints(scope: Scope, stamp: string) {
  const tools = toolsInTurn(scope.session);
  const turnStart = tools[0]?.at ?? 0;
  const takenAt = Math.min(turnStart, snapshotTime(scope));
  const checkedOut = checkedOutTexts(scope, turnStart);
  let lastBlindWrite: Promise<number> | undefined;

  /** The time of the last call that can have written to a file without naming it. */
  async function findBlindWrite(): Promise<number> {
    for (const use of tools.toReversed()) {
      if (use.kind !== "edit" && await mayHaveWritten([use])) return use.at;
    }
    return -1;
  }

  return async (
    { file, from = file, original, beforeTurn }: ChangedFile,
  ): Promise<StartingPoint> => {
    const last = renamed(readExamined(scope, from), from, file);
    const current = last && last.at >= turnStart && last.stamp === stamp ? last : undefined;
    const seenUntil = current?.at ?? 0;
    const path = join(scope.project.root, from);
    const edits = tools.filter(({ at, files }) => at >= seenUntil && files?.includes(path));
    const blind = await (lastBlindWrite ??= findBlindWrite()) >= seenUntil;
    const unseen = blind || edits.length > 0;

    // If only this edit is unseen, the rest of `original` is the person's or another session's.
    const onlyThisEdit = !blind && new Set(edits.map(({ phase }) => phase)).size === edits.length;
    if (original !== undefined && onlyThisEdit) {
      return { text: () => Promise.resolve(original), at: Infinity, last, unseen };
    }
    async function text() {
      const before = current?.text ?? await checkedOut(from) ??
        await (beforeTurn?.() ?? textBeforeTurn(scope, from, original));
      return before === undefined ? last?.text : before;
    }
    return { text, at: current?.at ?? takenAt, last, unseen };
  };
}

/** Reads a file in the last commit from before the turn that a checkout or pull brought in. */
function checkedOutTexts(scope: Scope, turnStart: number) {
  const tree = readSnapshot(scope)?.tree;
  const older = `--min-age=${Math.max(0, Math.floor(turnStart / 1000) - 1)}`;
  const newest = (...paths: string[]) =>
    tryGit(scope.project.root, ["rev-list", "-1", older, `${tree?.head}..HEAD`, "--", ...paths]);
  let any: Promise<string | undefined> | undefined;
  return async (file: string) => {
    if (!tree?.head || !await (any ??= newest())) return undefined;
    const head = !tree.files.some(({ path }) => path === file) && await newest(`:(literal)${file}`);
    const bytes = head && await bytesIn(scope, { head, files: [] }, file);
    return bytes ? new TextDecoder().decode(bytes) : undefined;
  };
}

function renamed(
  examined: ExaminedFile | undefined,
  from: string,
  to: string,
): ExaminedFile | undefined {
  const move = <F extends { file: string }>(findings: F[]) =>
    findings.map((finding) => finding.file === from ? { ...finding, file: to } : finding);
  return examined && { ...examined, own: move(examined.own), old: move(examined.old) };
}
