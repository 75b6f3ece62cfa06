import { resolve } from "@std/path";
import { findProject } from "../project/find_project.ts";
import { isTrusted, revokeTrust, trust, trustedFolders } from "../project/trust.ts";
import { log } from "../state/log.ts";
import { isFolder, realPath } from "../system/files.ts";
import { UserError } from "../system/user_error.ts";
import type { Command } from "./cli/command.ts";

export const command: Command = {
  usage: "[FOLDER]",
  summary: "Let the code of a repository, or of all in a folder, run",
  details: "The project in which you start an agent needs no trust. Any other that the agent\n" +
    "works in does, before its checks, formatters and gates run or its config is read.",
  flags: {
    list: { help: "Show the trusted folders" },
    revoke: { help: "Take the trust back" },
  },
  run([named, ...extra], flags) {
    if (extra.length) throw new UserError("Cannot trust several folders at once: name one");
    if (flags.list) return console.log(trustedFolders().join("\n") || "No folder is trusted.");
    const given = realPath(resolve(named ?? "."));
    const project = findProject(given);
    const folder = project.gitFolder && !named ? project.root : given;
    console.log(flags.revoke ? revoke(folder) : grant(folder));
  },
};

function grant(folder: string): string {
  if (!isFolder(folder)) throw new UserError(`Cannot trust ${folder}: it is no folder`);
  trust(folder);
  log({ type: "gate", project: folder, message: "Trusted" });
  return `Trusted ${folder} and every repository in it.`;
}

function revoke(folder: string): string {
  const revoked = revokeTrust(folder);
  if (isTrusted(folder)) {
    throw new UserError(
      `${folder} is still trusted through a folder above it: see gate trust --list`,
    );
  }
  return revoked ? `${folder} is no longer trusted.` : `${folder} was not trusted.`;
}
