import { orUndefined } from "../../system/files.ts";
import { fieldsOf, nameOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts, ToolAction } from "../common/adapter.ts";
import { patches } from "../common/apply_patch.ts";
import { COMMON_EVENTS, commonFacts, dialectReply } from "../common/dialect.ts";
import { runs } from "../common/tool_actions.ts";

const PATCH_HERE_DOCUMENT = /^(?:cd ([\w./-]+) && )?apply_patch *<< *(['"]?)(\w+)\2$/;

export const adapter: Adapter = {
  title: "Codex",
  events: COMMON_EVENTS,
  actions: {
    Bash: ({ command }) => patchInShell(textOf(command)) ?? runs(command),
    apply_patch: ({ command }) => patches(command),
  },
  readers: "view_image|web_search|tool_search|update_plan|request_user_input|spawn_agent|" +
    "list_agent_models|wait_agent|close_agent|send_input|collaboration\\w+|clock\\w+|" +
    "list_mcp_resources|list_mcp_resource_templates|read_mcp_resource",
  interrupt: "Esc",
  read,
  reply: dialectReply,
  answerIn({ type, payload }, subagentId) {
    const { thread_id, response_id, model, usage } = fieldsOf(payload);
    // A forked subagent's transcript starts with its parent's.
    if (type !== "token_usage_record" || thread_id !== subagentId) return undefined;
    const { input_tokens, output_tokens } = fieldsOf(usage);
    return { id: response_id, model, input: [input_tokens], output: output_tokens };
  },
};

function read(call: HookCall): PayloadFacts {
  const { raw } = call;
  const facts = commonFacts(call);
  // A tool's `cwd` is wherever the model ran it, but hooks start where the session did.
  const movable = facts.toolName && facts.toolName !== "apply_patch";
  return {
    ...facts,
    launchFolder: movable ? orUndefined(Deno.cwd) : nameOf(raw.workspace_cwd),
    // The paths of a remote environment mean nothing here.
    toolName: raw.tool_target_is_remote ? `remote ${facts.toolName}` : facts.toolName,
    premature: raw.permission_mode === "plan",
    firstInTurn: !raw.stop_hook_active,
  };
}

/** Codex applies `apply_patch <<EOF` itself. As a shell call it could not mend a violation. */
function patchInShell(command = ""): ToolAction | undefined {
  if (!command.includes("apply_patch")) return undefined;
  const [first, ...lines] = command.trim().split("\n");
  const [, folder = ".", quote, delimiter] = PATCH_HERE_DOCUMENT.exec(first.trim()) ?? [];
  if (!delimiter || lines.indexOf(delimiter) !== lines.length - 1) return undefined;
  const patch = lines.slice(0, -1).join("\n");
  return !quote && /[$`\\]/.test(patch) ? undefined : patches(patch, folder);
}
