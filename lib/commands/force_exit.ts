import { findProject } from "../project/find_project.ts";
import { grantForceExit } from "../state/force_exit.ts";
import { UserError } from "../system/user_error.ts";
import type { Command } from "./cli/command.ts";

export const command: Command = {
  usage: "REASON",
  summary: "Let the next stop here through unchecked, once and within the hour",
  details: "The reason is logged. An agent is denied this command.",
  run(args) {
    const reason = args.join(" ").trim();
    if (!reason) throw new UserError('Give a reason, as in: gate force-exit "flaky test"');
    console.log(grantForceExit(findProject(Deno.cwd()).root, reason));
  },
};
