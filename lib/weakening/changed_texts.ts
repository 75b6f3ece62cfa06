import { join } from "@std/path";
import type { TurnScope } from "../model/gates.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Change } from "../model/turn.ts";
import { linkStatOf, readText } from "../system/files.ts";
import { arrivedCommit, mayBeAgents, openOperation } from "../turn/authors.ts";
import { textsBefore } from "../turn/earlier_content.ts";
import { changesBetween } from "../turn/tree.ts";

/** Both texts use LF and have no byte order mark. An absent file's is empty. */
export interface ChangedText extends Change {
  before: string;
  after: string;
}

/** The text files, among those `wanted`, that the agent itself changed in this turn. */
export async function changedTexts(
  context: TurnScope,
  wanted: (path: string) => boolean,
): Promise<ChangedText[]> {
  const changes = context.turn.changes.filter((change) =>
    mayBeAgents(change) && wanted(change.path)
  );
  const befores = await textsBefore(context, changes);
  return changes.flatMap((change, index) => {
    const file = join(context.project.root, change.path);
    const before = befores[index];
    const after = linkStatOf(file)?.isFile ? readText(file, MAX_FILE_BYTES) : "";
    if (before === undefined || after === undefined || after.includes("\0")) return [];
    return { ...change, before: plain(before ?? ""), after: plain(after) };
  });
}

/** The same files, each with its text in the commit that a merge brought in as `before`. */
export async function sinceIncoming(scope: TurnScope, files: ChangedText[]) {
  const commit = openOperation(scope.project) ?? await arrivedCommit(scope.project, scope.turn);
  if (!commit) return undefined;
  const changes = await changesBetween(scope.project.root, { head: commit, files: [] }, {
    head: null,
    files: [],
  });
  const ids = new Map(changes.map(({ path, from }) => [path, from]));
  const texts = await textsBefore(
    scope,
    files.map((f) => ({ ...f, from: ids.get(f.path) ?? null })),
  );
  return files.map((file, index) => ({ ...file, before: plain(texts[index] ?? "") }));
}

function plain(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}
