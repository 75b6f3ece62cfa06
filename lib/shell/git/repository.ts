import { findProject } from "../../project/find_project.ts";
import { exists } from "../../system/files.ts";
import { tryGit } from "../../system/git.ts";
import { MAX_REPOSITORIES } from "../limits.ts";
import { UNKNOWN } from "../words.ts";
import type { GitCall } from "./git_call.ts";

/** What decides where a push goes. */
export interface Repository {
  /** The current branch: empty when HEAD is detached, and `UNKNOWN` when it cannot be known. */
  head: string;
  /** The branch that `git checkout -` goes back to, once a command has left one. */
  previous?: string;
  /** Each full name, with the ref that it points to if it is symbolic. */
  refs: Map<string, string>;
  config: Map<string, string[]>;
  /** A fetch has run, so there may be refs that are not listed. */
  fetched?: boolean;
}

export type GitLocation = Pick<GitCall, "folder" | "gitFolder">;

/** A hook is one short process, so what git said stays true. */
const read = new Map<string, Promise<Repository>>();

/** A key that all folders of one working tree share. */
export function workTreeKey({ folder, gitFolder }: GitLocation): string {
  return gitFolder ?? (folder && exists(folder) && findProject(folder).gitFolder || folder) ?? "";
}

/** A copy of a repository's state. Nothing is known of one that git cannot read. */
export async function readRepository(place: GitLocation): Promise<Repository> {
  const key = workTreeKey(place);
  if (!read.has(key)) read.set(key, askGit(read.size < MAX_REPOSITORIES ? place : {}));
  const { head, refs, config } = await read.get(key)!;
  return { head, refs: new Map(refs), config: new Map(config) };
}

export function gitIn({ folder, gitFolder }: GitLocation, ...args: string[]) {
  if (!folder || !exists(folder)) return Promise.resolve(undefined);
  return tryGit(folder, [...gitFolder ? [`--git-dir=${gitFolder}`] : [], ...args]);
}

async function askGit(place: GitLocation): Promise<Repository> {
  const format = "--format=%(refname) %(symref) %(HEAD)";
  const [settings, listing] = await Promise.all([
    gitIn(place, "config", "--list", "-z"),
    gitIn(place, "for-each-ref", format, "refs/heads", "refs/remotes", "refs/tags"),
  ]);
  const rows = listing ? listing.split("\n").map((line) => line.split(" ")) : [];
  const current = listing === undefined
    ? UNKNOWN
    : rows.find(([, , mark]) => mark === "*")?.[0] ?? await gitIn(place, "symbolic-ref", "HEAD");
  const repository: Repository = {
    head: current?.replace("refs/heads/", "") ?? "",
    refs: new Map(rows.map(([name, target = ""]) => [name, target])),
    config: new Map(),
  };
  for (const entry of settings?.split("\0") ?? []) {
    const [key, value = "true"] = entry.split(/\n(.*)/s);
    addSetting(repository, key, value);
  }
  return repository;
}

/** A key's section and name ignore case. Its subsection does not. */
export function configKey(key: string): string {
  const parts = key.split(".");
  return parts.map((part, at) => at && at < parts.length - 1 ? part : part.toLowerCase()).join(".");
}

export function settings({ config }: Repository, key: string): string[] {
  return config.get(configKey(key)) ?? [];
}

export function setting(repository: Repository, key: string): string | undefined {
  return settings(repository, key).at(-1);
}

export function addSetting(repository: Repository, key: string, value: string): void {
  repository.config.set(configKey(key), [...settings(repository, key), value]);
}

/** The names of the refs under a prefix such as `refs/heads/`, without it. */
export function refsUnder({ refs }: Repository, prefix: string): string[] {
  return [...refs].filter(([name, target]) => !target && name.startsWith(prefix))
    .map(([name]) => name.slice(prefix.length));
}

export function setUpstream(repository: Repository, name: string, remote: string, merge: string) {
  repository.config.set(`branch.${name}.remote`, [remote]);
  repository.config.set(`branch.${name}.merge`, [`refs/heads/${merge}`]);
}
