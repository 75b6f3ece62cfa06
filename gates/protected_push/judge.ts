import { PROJECT_CONFIG } from "../../lib/config/load.ts";
import type { HookEvent } from "../../lib/model/events.ts";
import type { Finding, GateContext } from "../../lib/model/gates.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { commandsOf } from "../../lib/shell/commands_of.ts";
import { type GitCall, gitCall } from "../../lib/shell/git/git_call.ts";
import { HEADS, planPush, pushArguments, type RefUpdate } from "../../lib/shell/git/plan_push.ts";
import { Repositories } from "../../lib/shell/git/repositories.ts";
import {
  gitIn,
  refsUnder,
  type Repository,
  setting,
  setUpstream,
} from "../../lib/shell/git/repository.ts";
import { wildcard } from "../../lib/shell/wildcard.ts";
import { isKnown, pathIn, UNKNOWN } from "../../lib/shell/words.ts";
import { exists } from "../../lib/system/files.ts";
import { listed } from "../../lib/text/wording.ts";

export type Protection = {
  /** Names or globs. `HEAD` is the remote's default branch. */
  branches: string[];
  /** Names or globs of remotes that take no push at all. */
  remotes: string[];
};

interface UnsafePush extends RefUpdate {
  reason: "remote" | "branch" | "force";
  remote: string;
  /** Undefined when the ref is no branch. */
  branch?: string;
}

export async function judgePushes(
  { event, options }: GateContext<"before-tool", Protection>,
): Promise<Finding[]> {
  const unsafe = await unsafePushes(event, options);
  // The protected branch comes first: a lease would not help there.
  const { remote, branch, force } = Object.groupBy(unsafe, ({ reason }) => reason);
  if (remote) {
    const message = `This would push to ${remoteName(remote[0])}, a protected remote. ` +
      "Push to another remote, or ask the user to push.";
    return [{ message }];
  }
  if (branch) return [protectedBranch(branch)];
  return force ? [plainForce(force)] : [];
}

function protectedBranch(updates: UnsafePush[]): Finding {
  const [first] = updates;
  const deletes = updates.every(({ deleted }) => deleted);
  const verb = deletes ? "delete" : first.forced ? "force-push to" : "push to";
  const remote = remoteName(first);
  const instead = deletes
    ? "If it really should go, ask the user to delete it."
    : `Use a branch (git switch -c NAME && git push -u ${remote} NAME), or ask the user to push.`;
  return {
    message: `This would ${verb} the protected ${targets(updates)} on ${remote}. ${instead}`,
    notice: deletes || first.forced
      ? undefined
      : `${first.branch} is a protected branch. If you work on it by choice, put this in ` +
        `${PROJECT_CONFIG}: { "gates": { "protected-push": { "branches": [] } } }`,
  };
}

function plainForce(updates: UnsafePush[]): Finding {
  const [first] = updates;
  const { source, branch } = first;
  const refspec = source === branch ? branch : `${source ?? "HEAD"}:${branch}`;
  const instead = branch === undefined
    ? "Use a new name, or ask the user to move it."
    : `Use a lease instead: git push --force-with-lease ${remoteName(first)} ` +
      (isKnown(refspec) ? refspec : "BRANCH");
  return {
    message: `This would force-push ${targets(updates)} on ${remoteName(first)}, which can ` +
      `overwrite other people's commits. ${instead}`,
  };
}

function targets(updates: UnsafePush[]): string {
  const names = [...new Set(updates.map(({ branch, ref }) => branch ?? ref))];
  const kind = updates[0].branch === undefined ? "" : names.length > 1 ? "branches " : "branch ";
  return names.includes(UNKNOWN) ? "a branch" : kind + listed(names, 5).replaceAll(UNKNOWN, "…");
}

/** A URL can hold a password, and messages are logged. */
function remoteName({ remote }: UnsafePush): string {
  return isKnown(remote) ? remote.replace(/\/\/[^/]*@/, "//") : "REMOTE";
}

/** The updates that the pushes in a shell command would make against the rules. */
async function unsafePushes(event: HookEvent<"before-tool">, protection: Protection) {
  const commands = await commandsOf(event);
  const calls = commands.map(gitCall);
  const lastPush = calls.findLastIndex((call) => call && pushArguments(call));
  const [isProtected, isClosed] = [protection.branches, protection.remotes].map(matcherOf);
  const repositories = new Repositories();
  const unsafe: UnsafePush[] = [];
  for (const [index, call] of calls.slice(0, lastPush + 1).entries()) {
    await repositories.apply(commands[index]);
    const args = call && pushArguments(call);
    if (!args) continue;
    const repository = await repositories.seenBy(call);
    const { remote = "", updates = [], setsUpstream } = planPush(args, repository) ?? {};
    const remoteHead = protection.branches.includes("HEAD") &&
      repository.refs.get(`refs/remotes/${remote}/HEAD`);
    const isFirst = updates.length > 0 && !leases(args) &&
      await isEmptyRemote(remote, repository, call);
    for (const update of updates) {
      const branch = update.ref.startsWith(HEADS) ? update.ref.slice(HEADS.length) : undefined;
      const hitsBranch = branch !== undefined && !(isFirst && !update.forced && !update.deleted) &&
        (branch !== "HEAD" && isProtected(branch) ||
          remoteHead === `refs/remotes/${remote}/${branch}`);
      const reason = isClosed(remote) ? "remote" : hitsBranch ? "branch" : update.forced && "force";
      if (reason) unsafe.push({ ...update, reason, remote, branch });
      if (setsUpstream && update.source && branch) {
        setUpstream(repository, update.source, remote, branch);
      }
    }
    // One refused push is enough to deny the whole command.
    if (unsafe.length) break;
  }
  return unsafe;
}

function leases(args: string[]): boolean {
  return args.some((word) => word.startsWith("--force"));
}

/**
 * No remote is contacted. One on this disk is looked at, and any other is taken for empty while
 * nothing has ever come from a remote or gone to one. If that is wrong, git refuses the push.
 */
async function isEmptyRemote(remote: string, repository: Repository, { folder }: GitCall) {
  const url = setting(repository, `remote.${remote}.pushurl`) ??
    setting(repository, `remote.${remote}.url`);
  if (!url || !folder || refsUnder(repository, `refs/remotes/${remote}/`).length) return false;
  const path = pathIn(findProject(folder).root, url.replace(/^file:\/\//, ""));
  if (url.startsWith("file://") || !/^[^/]*:/.test(url)) {
    return !!path && exists(path) &&
      await gitIn({ folder: path }, "for-each-ref", "--count=1") === "";
  }
  return !repository.fetched && !refsUnder(repository, "refs/remotes/").length;
}

function matcherOf(patterns: string[]): (name: string) => boolean {
  const matchers = patterns.map((pattern) => wildcard(pattern.replace(HEADS, "")));
  return (name) => isKnown(name) && matchers.some((matcher) => matcher?.test(name));
}
