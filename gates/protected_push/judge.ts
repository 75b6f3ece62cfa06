import { PROJECT_CONFIG } from "../../lib/config/load.ts";
import type { Finding, GateContext } from "../../lib/model/gates.ts";
import { isKnown, UNKNOWN } from "../../lib/shell/words.ts";
import { listed } from "../../lib/text/wording.ts";
import { type Protection, type UnsafePush, unsafePushes } from "./unsafe_pushes.ts";

export type { Protection };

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
