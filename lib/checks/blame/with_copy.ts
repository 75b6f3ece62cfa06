import { basename, join } from "@std/path";
import type { Copy } from "../../catalog/types.ts";
import type { TurnScope } from "../../model/gates.ts";
import type { Tree } from "../../model/turn.ts";
import { makePrivateFolder, projectStatePath } from "../../state/records.ts";
import { withLock } from "../../state/with_lock.ts";
import { isInside, realPath, remove } from "../../system/files.ts";
import { gitBlobs } from "../../system/git.ts";
import { bytesIn, snapshotTime } from "../../turn/snapshot.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import { copyWorkingTree } from "./_copy_working_tree.ts";
import { Mirror } from "./_mirror.ts";

/**
 * Does `work` in a copy of the turn's snapshot, and throws if no faithful one can be made. A project
 * has one place for it, which keeps tools' caches warm and clears what a killed run left behind.
 */
export async function withCopy<T>(
  baseline: Tree,
  context: TurnScope,
  work: (copy: Copy) => Promise<T>,
): Promise<T> {
  const { project: { root: original }, turn, signal } = context;
  const scratch = realPath(projectStatePath(original, "copy"));
  if (isInside(original, scratch)) throw new Error("gate's state is inside the project");
  const since = Math.min(snapshotTime(context), turn.tools[0]?.at ?? Infinity);
  const copy = { original, root: join(scratch, "tree", basename(original)), scratch, since };

  return await withLock(projectStatePath(original, "locks", "copy"), signal, async () => {
    try {
      remove(scratch);
      makePrivateFolder(scratch);
      const mirror = new Mirror(original, copy.root);
      await copyWorkingTree(mirror, since, context);
      await undoTurn(mirror, baseline, context);
      return await work(copy);
    } finally {
      remove(scratch);
    }
  });
}

/** The tree is read again, since the checks or another session may have changed more of it. */
async function undoTurn(mirror: Mirror, baseline: Tree, context: TurnScope): Promise<void> {
  const { project: { root }, signal } = context;
  const changes = await changesBetween(root, baseline, await readTree(root, signal));
  const restored = changes.flatMap(({ path, from }) => {
    const [mode, blob] = from?.split(":") ?? [];
    return from ? { path, mode, blob } : [];
  });
  const committed = await gitBlobs(root, restored.map(({ blob }) => blob));
  for (const { path } of changes) mirror.remove(path);
  for (const { path, mode, blob } of restored) {
    const bytes = /^1[02]0/.test(mode) &&
      (committed.get(blob) ?? await bytesIn(context, baseline, path));
    if (!bytes) throw new Error(`what ${path} held before this turn is not known`);
    if (mode === "120000") mirror.link(path, new TextDecoder().decode(bytes));
    else mirror.write(path, bytes, parseInt(mode, 8) & 0o777);
  }
}
