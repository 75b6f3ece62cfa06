// A branch in the terms of a turn: its merge base is the snapshot, and every change is its own.
import { isCodeFile } from "../catalog/languages/mod.ts";
import { isManifest } from "../catalog/paths.ts";
import type { Project, Scope } from "../model/project.ts";
import type { Tree, Turn } from "../model/turn.ts";
import { git, tryGit } from "../system/git.ts";
import { UserError } from "../system/user_error.ts";
import { textsBefore } from "./earlier_content.ts";
import { writeSnapshot } from "./snapshot.ts";
import { changesBetween, readTree } from "./tree.ts";

export interface Branch {
  /** The merge base. */
  base: string;
  turn: Turn;
  /** What the changed manifests and settings held there. Null is a file that was absent. */
  earlier: Map<string, string | null>;
}

/** Uncommitted work counts as the branch's. Throws when the merge base cannot be found. */
export async function readBranch(scope: Scope, ref: string, signal: AbortSignal): Promise<Branch> {
  const { root } = scope.project;
  const base = await mergeBase(scope.project, ref);
  const baseline: Tree = { head: base, files: [] };
  const tree = await readTree(root, signal);
  const changes = (await changesBetween(root, baseline, tree)).map((change) => ({
    ...change,
    by: "agent" as const,
  }));
  writeSnapshot(scope, { tree: baseline });

  const settings = changes.filter(({ path }) => !isCodeFile(path) || isManifest(path));
  const texts = await textsBefore(scope, settings);
  const earlier = new Map(
    settings.flatMap(({ path }, index) =>
      texts[index] === undefined ? [] : [[path, texts[index]?.replace(/^\uFEFF/, "") ?? null]]
    ),
  );
  return { base, turn: { baseline, tree, changes, tools: [], isBranch: true }, earlier };
}

async function mergeBase({ root, gitFolder }: Project, ref: string): Promise<string> {
  if (!gitFolder) throw new UserError(`--since needs a git repository, and ${root} is none`);
  const commit = await tryGit(root, [
    "rev-parse",
    "-q",
    "--verify",
    "--end-of-options",
    `${ref}^{commit}`,
  ]);
  const base = commit && await tryGit(root, ["merge-base", commit, "HEAD"]);
  if (base) return base;
  const isShallow = (await git(root, ["rev-parse", "--is-shallow-repository"])).trim() === "true";
  const problem = commit
    ? `HEAD has no commit in common with "${ref}"`
    : `"${ref}" names no commit here`;
  throw new UserError(
    isShallow
      ? `${problem}. This clone is shallow: fetch that branch with git fetch --unshallow`
      : problem,
  );
}
