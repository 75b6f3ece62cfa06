// Work that a stop let through on a part of its checks. It is owed until they have passed whole.
import type { Project, Scope } from "../model/project.ts";
import type { Author, Tree, Turn } from "../model/turn.ts";
import { projectStatePath, readRecord, writeRecord } from "../state/records.ts";
import { remove } from "../system/files.ts";
import { changesBetween } from "../turn/tree.ts";

export interface Unverified {
  session?: string;
  since: number;
  /** The tree before that work, against which its failures are told from old ones. */
  baseline: Tree;
  /** The files that the session changed, and with those, the ones that earlier sessions left. */
  own: string[];
  paths: string[];
  /** The follow-ups in a row that have not come to their end. */
  attempts: number;
}

const VALID_MS = 24 * 60 * 60 * 1000;

export function readUnverified(project: Project): Unverified | undefined {
  const record = readRecord<Unverified>(unverifiedPath(project));
  return record && Date.now() - record.since < VALID_MS ? record : undefined;
}

export function writeUnverified(project: Project, record: Unverified): boolean {
  return writeRecord(unverifiedPath(project), record, { exact: ["baseline", "own", "paths"] });
}

export function clearUnverified(project: Project): void {
  remove(unverifiedPath(project));
}

/** The turn as if it had begun with the session's unverified work, so that its faults are not old. */
export async function withUnverified(turn: Turn, { project, session }: Scope): Promise<Turn> {
  const earlier = readUnverified(project);
  if (!earlier || earlier.session !== session.id || !turn.baseline || !turn.tree) return turn;
  const changes = await changesBetween(project.root, earlier.baseline, turn.tree).catch(() =>
    undefined
  );
  if (!changes) return turn;
  const authors = new Map<string, Author>([
    ...turn.changes.map(({ path, by }) => [path, by] as const),
    ...earlier.own.map((path) => [path, "agent"] as const),
  ]);
  const attributed = changes.map((change) => ({
    ...change,
    by: authors.get(change.path) ?? "other",
  }));
  return { ...turn, baseline: earlier.baseline, changes: attributed };
}

function unverifiedPath({ root }: Project): string {
  return projectStatePath(root, "unverified.json");
}
