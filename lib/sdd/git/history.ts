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
  const listing = await git(root, [
    "rev-list",
    "--reverse",
    "--topo-order",
    `${from}..HEAD`,
    "--",
  ]);
  return listing.split("\n").filter(Boolean);
}

/** The commits that HEAD has been at, the latest first, and whether an agent took it there. */
export async function movesOfHead(root: string): Promise<{ commit: string; byAgent: boolean }[]> {
  const log = ["log", "-g", "-500", "--no-show-signature", "--format=%H %gs", "HEAD", "--"];
  const lines = (await tryGit(root, log) ?? "").split("\n").filter(Boolean);
  return lines.map((line) => {
    const [commit, action = ""] = line.split(/ (.*)/, 2);
    return { commit, byAgent: action.startsWith(AGENT_MARK.GIT_REFLOG_ACTION) };
  });
}

/**
 * Tells whether a commit after `from` is an agent's. Where the reflog has been emptied, all that it
 * does not know are.
 */
export async function agentCommitTest(root: string, from: string) {
  const moves = await movesOfHead(root);
  const isKept = await tryGit(root, ["config", "--bool", "core.logAllRefUpdates"]) !== "false";
  const movesTo = (commit: string) => moves.filter((move) => move.commit === commit);
  const wasEmptied = isKept && !movesTo(from).length;
  return (commit: string) => movesTo(commit).at(-1)?.byAgent ?? wasEmptied;
}

/** Those commits after `from` that an agent made. Without a reflog, the subject has to tell. */
export async function agentCommitsSince(root: string, from: string, plan: string) {
  const bySubject = ["--no-show-signature", "--format=%H", "-F", `--grep=(${plan}):`];
  const [commits, isAgents, named = ""] = await Promise.all([
    commitsSince(root, from),
    agentCommitTest(root, from),
    tryGit(root, ["log", ...bySubject, `${from}..HEAD`, "--"]),
  ]);
  return commits.filter((commit) => isAgents(commit) || named.includes(commit));
}

export async function isAncestor(root: string, commit: string, of = "HEAD"): Promise<boolean> {
  return await tryGit(root, ["merge-base", "--is-ancestor", commit, of]) !== undefined;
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
  return [...new Set((await entriesOf(root, commits)).map(({ path }) => path))].sort();
}

/**
 * What each of `commits` changed, with `mode:blob` as it is afterwards and mode 0 for none. A second
 * commit after a space stands for the parent.
 */
export async function entriesOf(root: string, commits: string[]) {
  if (!commits.length) return [];
  const listing = ["diff-tree", "--stdin", "--root", "-r", "-m", "-z", "--no-commit-id"];
  const fields = (await gitWith(root, listing, { input: `${commits.join("\n")}\n` })).split("\0");
  const entries: { path: string; id: string }[] = [];
  for (let index = 1; index < fields.length; index += 2) {
    const [, mode, , blob] = fields[index - 1].split(" ");
    entries.push({ path: fields[index], id: `${mode}:${blob}` });
  }
  return entries;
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
