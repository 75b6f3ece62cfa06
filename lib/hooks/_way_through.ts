// Every denial by a guard has a way through, which only the person can open.
import type { Decision, ToolCall } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import { findProject } from "../project/find_project.ts";
import { allowCall, lastDenial, noteDenial, takeAllowance } from "../state/denied_calls.ts";
import { nameFor } from "../system/hash.ts";
import { maskSecrets } from "../text/mask_secrets.ts";
import { clip, oneLine } from "../text/wording.ts";

const REPEAT =
  "If the user wants exactly this, repeat the call unchanged: they will then be asked " +
  "to confirm it.";
const ALLOW =
  "If the user wants exactly this, they can send `gate allow` as a prompt, or type it " +
  "in a terminal. Then repeat the call unchanged.";

/** Turns a guard's denial into a question, or into nothing, where the person has a say in it. */
export function withWayThrough(context: HookContext<"before-tool">, denial: Decision): Decision {
  const { event: { tool, cwd, attended }, session, project } = context;
  const key = nameFor(JSON.stringify([cwd, tool.kind === "shell" ? tool.command : tool]));
  const summary = summaryOf(tool);
  if (takeAllowance(key)) return { notice: `gate: let through once, as you allowed: ${summary}` };

  const reason = denial.block ?? "";
  const roots = [project.root, findProject(session.launchFolder).root];
  noteDenial(context, roots, { key, summary, reason, at: Date.now() });
  if (denial.ask) return denial;
  if (!attended) return { ...denial, block: `${reason}\n${ALLOW}` };
  if (session.once(`denied ${key}`)) return { ...denial, block: `${reason}\n${REPEAT}` };
  return { ask: true, block: `gate denied this call, and the agent has repeated it. ${reason}` };
}

/** Answers the prompt `gate allow`, which goes on to the model so that it repeats the call. */
export function allowByPrompt(context: HookContext<"prompt">): Decision {
  const call = lastDenial(context);
  if (!call) return { block: "gate: no guard has denied a call of this session in the last hour." };
  return {
    notice: `gate: ${allowCall(context.project.root, call)}`,
    context:
      `The user has allowed the call that gate last denied. Repeat it unchanged: ${call.summary}`,
  };
}

function summaryOf(tool: ToolCall): string {
  const files = tool.kind === "edit" ? tool.edits.map(({ path }) => path) : [];
  const text = tool.kind === "shell" ? tool.command : [tool.name, ...files].join(" ");
  return clip(oneLine(maskSecrets(text.slice(0, 2000))), 500);
}
