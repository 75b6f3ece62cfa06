import type { HookEvent } from "../../lib/model/events.ts";
import { commandsOf } from "../../lib/shell/commands_of.ts";
import { gitCall } from "../../lib/shell/git/git_call.ts";
import { HEADS, planPush, pushArguments, type RefUpdate } from "../../lib/shell/git/plan_push.ts";
import { Repositories } from "../../lib/shell/git/repositories.ts";
import { setUpstream } from "../../lib/shell/git/repository.ts";
import { wildcard } from "../../lib/shell/wildcard.ts";
import { isKnown } from "../../lib/shell/words.ts";

export type Protection = {
  /** Names or globs. `HEAD` is the remote's default branch. */
  branches: string[];
  /** Names or globs of remotes that take no push at all. */
  remotes: string[];
};

export interface UnsafePush extends RefUpdate {
  reason: "remote" | "branch" | "force";
  remote: string;
  /** Undefined when the ref is no branch. */
  branch?: string;
}

/** The updates that the pushes in a shell command would make against the rules. */
export async function unsafePushes(event: HookEvent<"before-tool">, protection: Protection) {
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
    for (const update of updates) {
      const branch = update.ref.startsWith(HEADS) ? update.ref.slice(HEADS.length) : undefined;
      const hitsBranch = branch !== undefined &&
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

function matcherOf(patterns: string[]): (name: string) => boolean {
  const matchers = patterns.map((pattern) => wildcard(pattern.replace(HEADS, "")));
  return (name) => isKnown(name) && matchers.some((matcher) => matcher?.test(name));
}
