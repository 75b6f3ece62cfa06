import { join } from "@std/path";
import type { StopContext } from "../model/gates.ts";
import { MAX_FILE_BYTES } from "../model/limits.ts";
import type { Change } from "../model/turn.ts";
import { linkStatOf, readText } from "../system/files.ts";
import { tryGit } from "../system/git.ts";
import { textsBefore } from "../turn/snapshot.ts";
import { changesBetween } from "../turn/tree.ts";

/** Both texts use LF and have no byte order mark. An absent file's is empty. */
export interface ChangedText extends Change {
  before: string;
  after: string;
}

const MOVES_HEAD = /\b(git|gh)\b[^\n]*\b(pull|merge|rebase|checkout|switch|reset)\b/;

/** The text files, among those `wanted`, that the agent itself changed in this turn. */
export async function changedTexts(
  context: StopContext,
  wanted: (path: string) => boolean,
): Promise<ChangedText[]> {
  const changes = await withoutOthersCommits(
    context,
    context.turn.changes.filter((c) => wanted(c.path)),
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

/** A pull or a switch of branch brings in changes that were committed before the turn began. */
async function withoutOthersCommits({ project: { root }, turn }: StopContext, changes: Change[]) {
  const { baseline, tree, tools } = turn;
  const move = tools.find(({ command }) => MOVES_HEAD.test(command ?? ""));
  if (!changes.length || !move || !baseline?.head || !tree?.head) return changes;
  if (baseline.head === tree.head) return changes;
  const earlier = `--min-age=${Math.floor(tools[0].at / 1000) - 1}`;
  const arrived = await tryGit(root, ["rev-list", "-1", earlier, tree.head, `^${baseline.head}`]) ||
    await tryGit(root, ["rev-list", "-1", earlier, tree.head]);
  if (!arrived) return changes;
  const own = await changesBetween(root, { head: arrived, files: [] }, tree);
  const paths = new Set(own.map(({ path }) => path));
  return changes.filter(({ path }) => paths.has(path));
}

function plain(text: string): string {
  return text.replace(/^\uFEFF/, "").replaceAll("\r\n", "\n");
}
