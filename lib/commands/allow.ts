import { findProject } from "../project/find_project.ts";
import { allowCall, lastDenial } from "../state/denied_calls.ts";
import { UserError } from "../system/user_error.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";

export const command: Command = {
  summary: "Let the call that a guard last denied here go through once",
  details:
    "You can also send `gate allow` to the agent as a prompt. An agent is denied this command.",
  flags: DRY_RUN,
  run([extra], flags) {
    if (extra) {
      throw new UserError(`Cannot allow "${extra}": gate allow takes the last denied call`);
    }
    const project = findProject(Deno.cwd());
    const call = lastDenial({ project });
    if (!call) {
      throw new UserError(`No guard has denied a call in ${project.root} in the last hour`);
    }
    console.log(flags["dry-run"] ? `Would allow: ${call.summary}` : allowCall(project.root, call));
    console.log(`It was denied for this: ${call.reason}`);
    if (!flags["dry-run"]) console.log("Tell the agent to repeat it.");
  },
};
