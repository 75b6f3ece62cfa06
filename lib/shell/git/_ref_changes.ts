// How git's commands change where a later push goes.
import { exists } from "../../system/files.ts";
import { type Options, parseOptions } from "../../text/parse_options.ts";
import type { SimpleCommand } from "../types.ts";
import { isKnown, pathIn, UNKNOWN } from "../words.ts";
import type { GitCall } from "./git_call.ts";
import {
  addSetting,
  configKey,
  gitIn,
  type Repository,
  setting,
  setUpstream,
} from "./repository.ts";

type RefChange = (repository: Repository, call: GitCall, command: SimpleCommand) => unknown;

export const REF_CHANGES: Record<string, RefChange> = {
  checkout,
  switch: checkout,
  branch,
  fetch: (repository) => repository.fetched = true,
  pull: (repository) => repository.fetched = true,
  config(repository, { rest }) {
    const { operands, has } = parseOptions(rest, "-f --file --type");
    const [key, value] = /^(un)?set$/.test(operands[0]) ? operands.slice(1) : operands;
    const unsets = has("--unset", "--unset-all") || operands[0] === "unset";
    if (!key?.includes(".") || !unsets && (value === undefined || has("--get"))) return;
    if (!has("--add", "--append")) repository.config.delete(configKey(key));
    if (!unsets) addSetting(repository, key, value);
  },
  remote(repository, { rest }) {
    const [action, name, url] = parseOptions(rest, "-t -m").operands;
    if (action === "add" && url) addSetting(repository, `remote.${name}.url`, url);
  },
  rebase(repository, { rest }) {
    const [, name] = parseOptions(rest, "--onto -s --strategy -X -x --exec").operands;
    if (name) switchTo(repository, name);
  },
  stash(repository, { rest: [action, name] }) {
    if (action !== "branch" || !name) return;
    repository.refs.set(`refs/heads/${name}`, "");
    switchTo(repository, name);
  },
  tag(repository, { rest }) {
    const { operands: [name], has } = parseOptions(rest, "-m --message -F --file -u");
    if (name && !has("-d", "--delete", "-l", "--list")) {
      repository.refs.set(`refs/tags/${name}`, "");
    }
  },
  "symbolic-ref"(repository, { rest }) {
    const [name, target] = parseOptions(rest, "-m").operands;
    if (name === "HEAD" && target) repository.head = target.replace("refs/heads/", "");
  },
};

async function checkout(repository: Repository, call: GitCall, command: SimpleCommand) {
  const creating = ["-b", "-B", "-c", "-C", "--create", "--force-create", "--orphan"];
  const flags = parseOptions(call.rest, creating.join(" "));
  const { operands, has, value, dashesAt } = flags;
  const [target] = operands;
  const created = value(...creating) ??
    (has("-t", "--track") ? target?.replace(/^((refs\/)?remotes\/)?[^/]+\//, "") : undefined);
  if (created) {
    // Git refuses a name that is taken, and what follows a `;` then runs on the old branch.
    const taken = repository.refs.has(`refs/heads/${created}`);
    const resets = has("-B", "-C", "--force-create");
    if (taken && !resets && !command.decidesStatus) return;
    if (!taken || resets) startBranch(repository, created, target, flags);
    return switchTo(repository, created);
  }
  if (has("-d", "--detach")) return switchTo(repository, "");
  const namesFiles = call.name === "checkout" && (operands.length > 1 || dashesAt === 0);
  if (!target || namesFiles || has("-p", "--patch") || /^(HEAD|@)$/.test(target)) return;
  if (target === "-" || target === "@{-1}") {
    const previous = repository.previous ??
      await gitIn(call, "rev-parse", "--abbrev-ref", "@{-1}") ?? repository.head;
    return switchTo(repository, previous);
  }
  const isBranch = repository.refs.has(`refs/heads/${target}`) || remoteCopy(repository, target);
  if (isBranch || !isKnown(target) || isRevision(repository, target)) {
    return switchTo(repository, target);
  }
  if (exists(pathIn(call.folder, target) ?? "") || /[*?]/.test(target)) return;
  if (repository.fetched || repository.head === UNKNOWN || command.decidesStatus) {
    repository.refs.set(`refs/heads/${target}`, "");
    switchTo(repository, target);
  }
}

/** Anything but a branch, here or on a remote, detaches HEAD. */
export function switchTo(repository: Repository, name: string): void {
  const isLocal = repository.refs.has(`refs/heads/${name}`);
  const copy = !isLocal && remoteCopy(repository, name);
  if (copy) startBranch(repository, name, copy);
  repository.previous = repository.head;
  repository.head = !isKnown(name) ? UNKNOWN : isLocal || copy ? name : "";
}

/** `flags` say whether it tracks its `start`. */
export function startBranch(repository: Repository, name: string, start?: string, flags?: Options) {
  repository.refs.set(`refs/heads/${name}`, "");
  const mode = setting(repository, "branch.autoSetupMerge") ?? "true";
  const tracks = flags?.has("-t", "--track") ||
    /^(true|always)$/.test(mode) && !flags?.has("--no-track");
  if (start && tracks) track(repository, name, start);
}

function track(repository: Repository, name: string, upstream: string): void {
  const ref = `refs/remotes/${upstream.replace(/^(refs\/)?remotes\//, "")}`;
  const [, remote, merge] = (repository.refs.get(ref) || ref).match(/^.+?\/.+?\/(.+?)\/(.+)/) ?? [];
  if (setting(repository, `remote.${remote}.url`)) setUpstream(repository, name, remote, merge);
}

function remoteCopy({ refs }: Repository, name: string): string | undefined {
  return [...refs.keys()].find((ref) => ref.replace(/^refs\/remotes\/[^/]+\//, "") === name);
}

function isRevision({ refs }: Repository, name: string): boolean {
  return /^[\da-f]{7,}$|[~^]|^refs\/|HEAD$/.test(name) ||
    refs.has(`refs/tags/${name}`) || refs.has(`refs/remotes/${name}`);
}

function branch(repository: Repository, { rest }: GitCall): void {
  const flags = parseOptions(rest, "-u --set-upstream-to");
  const { operands, given, has, value } = flags;
  const { refs, config, head } = repository;
  const upstream = value("-u", "--set-upstream-to");
  if (upstream) track(repository, operands[0] ?? head, upstream);
  else if (has("--unset-upstream")) config.delete(`branch.${operands[0] ?? head}.merge`);
  else if (has("-d", "-D", "--delete")) {
    for (const name of operands) refs.delete(`refs/heads/${name}`);
  } else if (has("-m", "-M", "--move") && operands.length) {
    const [from, to] = operands.length > 1 ? operands : [head, operands[0]];
    refs.delete(`refs/heads/${from}`);
    refs.set(`refs/heads/${to}`, "");
    for (const key of ["remote", "merge"]) {
      config.set(`branch.${to}.${key}`, config.get(`branch.${from}.${key}`) ?? []);
    }
    if (head === from) repository.head = to;
  } else if (operands.length && given.every(({ name }) => /^-[fqt]$|force|track/.test(name))) {
    startBranch(repository, operands[0], operands[1], flags);
  }
}
