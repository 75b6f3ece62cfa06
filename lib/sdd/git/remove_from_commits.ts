import { git } from "../../system/git.ts";
import {
  AGENT_MARK,
  commitsSince,
  gitWith,
  setEntries,
  stagedSince,
  withScratchIndex,
} from "./history.ts";

const FIELDS = ["%P", "%T", "%an", "%ae", "%aI", "%B"].join("%x00");

/**
 * Rewrites the commits after `from` so that none changes `paths`, and drops one that held nothing
 * else. The index and the working tree stay as they are.
 */
export async function removeFromCommits(root: string, from: string, paths: string[]) {
  const commits = await commitsSince(root, from);
  const rewritten = new Map<string, string>();
  for (const commit of commits) {
    const show = ["show", "-s", "--no-show-signature", `--format=format:${FIELDS}`, commit, "--"];
    const [oldParents, oldTree, name, email, date, message] = (await git(root, show)).split("\0");
    const parents = oldParents.split(" ").filter(Boolean).map((id) => rewritten.get(id) ?? id);
    const tree = await treeWithout(root, commit, from, paths);
    if (tree === oldTree && parents.join(" ") === oldParents) continue;

    const treeOf = async (id: string) => (await git(root, ["rev-parse", `${id}^{tree}`])).trim();
    const emptied = parents.length === 1 && tree === await treeOf(parents[0]) &&
      oldTree !== await treeOf(oldParents);
    const signed = /^gpgsig/m.test(await git(root, ["cat-file", "commit", commit]));
    const args = ["commit-tree", ...signed ? ["-S"] : [], ...parents.flatMap((id) => ["-p", id])];
    const env = { GIT_AUTHOR_NAME: name, GIT_AUTHOR_EMAIL: email, GIT_AUTHOR_DATE: date };
    const id = emptied ? parents[0] : await gitWith(root, [...args, tree], { input: message, env });
    rewritten.set(commit, id.trim());
  }
  const tip = commits.at(-1)!;
  const reason = `${AGENT_MARK.GIT_REFLOG_ACTION}: leave out uncommitted work`;
  await git(root, ["update-ref", "-m", reason, "HEAD", rewritten.get(tip) ?? tip, tip]);
}

/** The tree of `commit`, with `paths` as they are in `from`. */
function treeWithout(root: string, commit: string, from: string, paths: string[]) {
  return withScratchIndex(root, commit, async (env) => {
    const changed = await stagedSince(root, from, env);
    const undone = paths.filter((path) => changed.has(path));
    await setEntries(root, undone.map((path) => [path, changed.get(path)![0]]), env);
    return (await git(root, ["write-tree"], { env })).trim();
  });
}
