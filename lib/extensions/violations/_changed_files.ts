import { join, relative } from "@std/path";
import type { StopContext } from "../../model/gates.ts";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import { isInside, readText } from "../../system/files.ts";
import { textsBefore } from "../../turn/snapshot.ts";
import { essenceOf } from "../gates/read_result.ts";
import type { ChangedFile, EarlierText } from "./_starting_points.ts";

/** Pairing each new file with each deleted one takes too long beyond this. */
const MAX_RENAME_CANDIDATES = 200;

/** The files that git saw change, and those that edit tools named, which git may ignore. */
export async function changedFiles(
  context: StopContext,
  isGated: (path: string) => boolean,
): Promise<ChangedFile[]> {
  const { project: { root }, turn } = context;
  const present = turn.changes.filter(({ path }) => isGated(path));
  const added = present.filter(({ status }) => status === "added").map(({ path }) => path);
  const deleted = turn.changes.filter(({ status }) => status === "deleted")
    .slice(0, added.length ? MAX_RENAME_CANDIDATES : 0);
  const deletedTexts = await textsBefore(context, deleted);
  const sources = deleted.map(({ path }, index) => {
    const text = deletedTexts[index];
    return { path, text, lines: new Set(essenceOf(text)) };
  });
  let texts: Promise<EarlierText[]> | undefined;

  const changes = present.map(({ path: file, status }, index): ChangedFile => {
    const source = status === "added" && sources.length
      ? likest(join(root, file), sources)
      : undefined;
    if (source) return { file, from: source.path, beforeTurn: () => Promise.resolve(source.text) };
    return {
      file,
      beforeTurn: async () => (await (texts ??= textsBefore(context, present)))[index],
    };
  });
  const named = new Set(
    turn.tools.flatMap(({ files = [] }) => files).filter((file) => isInside(root, file))
      .map((file) => relative(root, file)),
  );
  for (const { file } of changes) named.delete(file);
  return [...changes, ...[...named].map((file) => ({ file }))];
}

/** The source that holds most of the file's lines, which makes it a rename. */
function likest<Source extends { lines: Set<string> }>(file: string, sources: Source[]) {
  const lines = essenceOf(readText(file, MAX_FILE_BYTES)).filter(Boolean);
  const shared = sources.map((source) => lines.filter((line) => source.lines.has(line)).length);
  const most = Math.max(...shared);
  return most > lines.length / 2 ? sources[shared.indexOf(most)] : undefined;
}
