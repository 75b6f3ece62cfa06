import { join } from "@std/path";
import type { Copy } from "../../catalog/types.ts";
import type { Scope } from "../../model/project.ts";
import type { Change, Tree } from "../../model/turn.ts";
import { makePrivateFolder, projectStatePath } from "../../state/records.ts";
import { withLock } from "../../state/with_lock.ts";
import { exists, isInside, realPath } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { nameFor } from "../../system/hash.ts";
import { startDetached } from "../../system/start_detached.ts";
import { bytesIn } from "../../turn/earlier_content.ts";
import { SUBMODULE_MODE } from "../../turn/tree.ts";
import { fillCopy, type Filling, LEVELS_ABOVE } from "./fill_copy.ts";
import { Mirror } from "./mirror.ts";

export interface OpenCopy extends Copy {
  /** Ignored paths that the project has and the copy lacks. */
  leftOut: string[];
  /** Gives these files the content that they have in `tree`. */
  restore(tree: Tree, changes: Change[]): Promise<void>;
  /** Writes a text file, or with null removes it. */
  put(path: string, text: string | null): void;
}

/**
 * Does `work` in a copy of the project as it is now, and throws if none can be made. Each `purpose`
 * has one place for it, which keeps tools' caches warm. It is removed after gate has answered.
 */
export async function withCopy<T>(
  scope: Scope & Filling,
  purpose: string,
  work: (copy: OpenCopy) => Promise<T>,
): Promise<T> {
  const { project: { root: original }, signal } = scope;
  const storage = realPath(projectStatePath(original, "build", nameFor(purpose)));
  const scratch = realPath(projectStatePath(original, "copy", nameFor(purpose)));
  if (isInside(original, scratch)) throw new Error("gate's state is inside the project");
  const root = join(scratch, "tree", ...original.split("/").slice(-LEVELS_ABOVE));

  return await withLock(
    projectStatePath(original, "locks", nameFor(`copy ${purpose}`)),
    signal,
    async () => {
      try {
        await discard(scratch);
        makePrivateFolder(scratch);
        const mirror = new Mirror(original, root);
        const leftOut = await fillCopy(mirror, scope);
        const restore = (tree: Tree, changes: Change[]) =>
          restoreFiles(scope, mirror, tree, changes);
        const put = (path: string, text: string | null) => {
          mirror.remove(path);
          if (text !== null) mirror.write(path, new TextEncoder().encode(text), 0o644);
        };
        return await work({ original, root, scratch, storage, leftOut, restore, put });
      } finally {
        await discard(scratch);
      }
    },
  );
}

async function discard(folder: string): Promise<void> {
  const aside = `${folder}.${crypto.randomUUID()}`;
  if (!exists(folder)) return;
  Deno.renameSync(folder, aside);
  await startDetached(["rm", "-rf", aside], { cwd: "/" });
}

async function restoreFiles(scope: Scope, mirror: Mirror, tree: Tree, changes: Change[]) {
  const uncommitted = new Set(tree.files.map(({ path }) => path));
  const committed: string[] = [];
  for (const { path } of changes) mirror.remove(path);
  for (const { path, from } of changes.filter((change) => change.from)) {
    const [mode] = from!.split(":");
    if (mode !== SUBMODULE_MODE && !uncommitted.has(path)) {
      committed.push(`${path}\0`);
      continue;
    }
    const bytes = /^1[02]0/.test(mode) && await bytesIn(scope, tree, path);
    if (!bytes) throw new Error(`what ${path} held before this turn is not known`);
    if (mode === "120000") mirror.link(path, new TextDecoder().decode(bytes));
    else mirror.write(path, bytes, parseInt(mode, 8) & 0o777);
  }
  if (!tree.head) return;
  // The project's own git writes them, for its line endings and filters, from the copy's index.
  const env = { GIT_INDEX_FILE: join(mirror.root, ".git/index") };
  await git(mirror.root, ["update-ref", "HEAD", tree.head]);
  await git(mirror.root, ["read-tree", tree.head]);
  const checkout = ["checkout-index", "-fz", "--stdin", `--prefix=${mirror.root}/`];
  await git(mirror.original, checkout, { env, input: committed.join("") });
}
