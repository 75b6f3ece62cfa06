import { join, relative } from "@std/path";
import { MAX_FILE_BYTES } from "../../limits.ts";
import { textBeforeTurn } from "../../project/snapshot.ts";
import { isInside, readText } from "../../system/files.ts";
import type { StopContext } from "../../types.ts";
import { essenceOf } from "../gates/read_result.ts";
import type { ChangedFile } from "./_starting_point.ts";

/** Pairing each new file with each deleted one takes too long beyond this. */
const MAX_RENAME_CANDIDATES = 200;

/** The files that git saw change, and those that edit tools named, which git may ignore. */
export async function changedFiles(context: StopContext): Promise<ChangedFile[]> {
  const { project: { root }, turn } = context;
  const named = turn.tools.flatMap(({ files = [] }) => files).filter((f) => isInside(root, f));
  const files = new Set([
    ...turn.changes.map(({ path }) => path),
    ...named.map((f) => relative(root, f)),
  ]);
  const sources = await renames(context);
  return [...files].map((file) => ({ file, from: sources.get(file) }));
}

/** For each added file, the deleted one that holds most of its lines. */
async function renames(context: StopContext): Promise<Map<string, string>> {
  const having = (wanted: string) =>
    context.turn.changes.filter(({ status }) => status === wanted).map(({ path }) => path);
  const added = having("added");
  if (!added.length || !having("deleted").length) return new Map();
  const deleted = await Promise.all(
    having("deleted").slice(0, MAX_RENAME_CANDIDATES).map(async (path) => (
      { path, lines: new Set(essenceOf(await textBeforeTurn(context, path))) }
    )),
  );
  return new Map(added.flatMap((path) => {
    const lines = essenceOf(readText(join(context.project.root, path), MAX_FILE_BYTES)).filter(
      Boolean,
    );
    const [best] = deleted
      .map((source) => ({ ...source, shared: lines.filter((l) => source.lines.has(l)).length }))
      .sort((a, b) => b.shared - a.shared);
    return best.shared > lines.length / 2 ? [[path, best.path] as const] : [];
  }));
}
