import { join } from "@std/path";
import type { TurnScope } from "../model/gates.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Change } from "../model/turn.ts";
import { linkStatOf, readText } from "../system/files.ts";
import { mayBeAgents } from "../turn/authors.ts";
import { textsBefore } from "../turn/snapshot.ts";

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

function plain(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}
