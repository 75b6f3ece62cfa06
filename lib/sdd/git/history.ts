// What git says about the commits of a run.
import { git, GitError, gitFields, tryGit } from "../../system/git.ts";
import { run } from "../../system/run.ts";

/** Git writes this into the reflog for each commit of an agent, which tells it from the person's. */
export const AGENT_MARK = { GIT_REFLOG_ACTION: "gate sdd" };
const COMMIT_TIMEOUT_MS = 10 * 60_000;

export function short(commit: string): string {
  return commit.slice(0, 7);
}

export async function headOf(root: string): Promise<string> {
  return (await git(root, ["rev-parse", "HEAD"])).trim();
}

export async function branchOf(root: string): Promise<string | undefined> {
  return await tryGit(root, ["symbolic-ref", "-q", "--short", "HEAD"]);
}

/** The commits after `from`, oldest first. */
export async function commitsSince(root: string, from: string): Promise<string[]> {
  const listing = await git(root, ["rev-list", "--reverse", "--topo-order", `${from}..HEAD`, "--"]);
  return listing.split("\n").filter(Boolean);
}

/** Those commits after `from` that an agent made. Without a reflog, the subject has to tell. */
export async function agentCommitsSince(root: string, from: string, plan: string) {
  const log = (...args: string[]) => tryGit(root, ["log", "--no-show-signature", ...args, "--"]);
  const [commits, marked, named] = await Promise.all([
    commitsSince(root, from),
    log("-g", "-500", "--format=%H", `--grep-reflog=^${AGENT_MARK.GIT_REFLOG_ACTION}`, "HEAD"),
    log("--format=%H", "-F", `--grep=(${plan}):`, `${from}..HEAD`),
  ]);
  return commits.filter((commit) => `${marked}${named}`.includes(commit));
}

export async function isAncestor(root: string, commit: string): Promise<boolean> {
  return await tryGit(root, ["merge-base", "--is-ancestor", commit, "HEAD"]) !== undefined;
}

/** Whether the branch holds each of `commits`, or the same change after a rebase. */
export async function inHistory(root: string, commits: string[]): Promise<boolean> {
  for (const commit of commits) {
    if (await isAncestor(root, commit)) continue;
    const twin = await tryGit(root, ["cherry", "HEAD", commit, `${commit}^`]);
    if (!twin?.startsWith("-")) return false;
  }
  return true;
}

/** The paths that any of `commits` changed. */
export async function pathsOf(root: string, commits: string[]): Promise<string[]> {
  if (!commits.length) return [];
  const listing = ["diff-tree", "--stdin", "-r", "-m", "-z", "--no-commit-id", "--name-only"];
  const output = await gitWith(root, listing, { input: `${commits.join("\n")}\n` });
  return [...new Set(output.split("\0").filter(Boolean))].sort();
}

/**
 * By path, the entries that differ between `commit` and the index, in that order. Each is
 * `mode blob`, with mode 0 for none.
 */
export async function stagedSince(root: string, commit: string, env?: Record<string, string>) {
  const listing = ["diff-index", "--cached", "--ita-invisible-in-index", "-z", commit, "--"];
  const fields = await gitFields(root, listing, { env });
  const entries = new Map<string, string[]>();
  for (let index = 0; index < fields.length; index += 2) {
    const [oldMode, mode, oldBlob, blob] = fields[index].slice(1).split(" ");
    entries.set(fields[index + 1], [`${oldMode} ${oldBlob}`, `${mode} ${blob}`]);
  }
  return entries;
}

/** Sets entries, given as `[path, "mode blob"]`, in the index that `env` names or the real one. */
export async function setEntries(root: string, entries: string[][], env?: Record<string, string>) {
  const input = entries.map(([path, entry]) => `${entry}\t${path}\0`).join("");
  if (input) await gitWith(root, ["update-index", "-z", "--index-info"], { input, env });
}

/** Does `work` with an index of its own that holds `commit`, so that the person's is not touched. */
export async function withScratchIndex<T>(
  root: string,
  commit: string,
  work: (env: Record<string, string>) => Promise<T>,
): Promise<T> {
  const folder = await Deno.makeTempDir({ prefix: "gate-index-" });
  try {
    const env = { GIT_INDEX_FILE: `${folder}/index` };
    await git(root, ["read-tree", commit], { env });
    return await work(env);
  } finally {
    await Deno.remove(folder, { recursive: true });
  }
}

/** Git for commands that read stdin or run the repository's hooks. */
export async function gitWith(
  root: string,
  args: string[],
  options: { input?: string; env?: Record<string, string>; signal?: AbortSignal },
): Promise<string> {
  const signals = [AbortSignal.timeout(COMMIT_TIMEOUT_MS), options.signal ?? []].flat();
  const signal = AbortSignal.any(signals);
  const { code, stdout, stderr } = await run(["git", ...args], { ...options, cwd: root, signal });
  const output = new TextDecoder().decode(stdout);
  if (code === 0) return output;
  throw new GitError(`git ${args[0]} failed: ${`${stderr}${output}`.trim() || `exit ${code}`}`);
}
