import { join } from "@std/path";
import { homeFolder, orUndefined } from "../../system/files.ts";
import { fieldsOf, nameOf, textOf } from "../../text/fields.ts";
import { runs } from "../_actions.ts";
import type { Agent, Call, Facts, ToolAction } from "../_agent.ts";
import {
  COMMON_EVENTS,
  commonEntry,
  commonFacts,
  commonReply,
  keepingResult,
  permissionOf,
} from "../_dialect.ts";
import { patches } from "../_patches.ts";

/** The client warns of a longer one at each start. */
const SESSION_END_SECONDS = 3;
const PATCH_HERE_DOCUMENT = /^(?:cd ([\w./-]+) && )?apply_patch *<< *(['"]?)(\w+)\2$/;

export const agent: Agent = {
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
  reply(original, call) {
    const decision = keepingResult(original, call);
    return JSON.stringify(commonReply(decision, call, permissionOf(decision, call)));
  },
  setup: {
    folder: () => Deno.env.get("CODEX_HOME") || join(homeFolder(), ".codex"),
    programs: ["codex"],
    file: { user: "hooks.json", project: ".codex/hooks.json" },
    // Any change to these entries needs the person's approval again. They have no matcher, since
    // the client's regular expressions cannot say "all but these".
    entry: ({ kind, command, seconds }) =>
      commonEntry({
        kind,
        command,
        seconds: kind === "session-end" ? SESSION_END_SECONDS : seconds,
      }),
    personalStep: "Start codex and approve gate's hooks in its review dialog, or under /hooks. " +
      "Until then Codex skips them without a warning.",
    otherFiles: { user: ["config.toml"], project: [".codex/config.toml"] },
    silencers: ({ features }) =>
      ["hooks", "codex_hooks"].filter((name) => fieldsOf(features)[name] === false)
        .map((name) => `features.${name} = false`),
    faults: (settings) =>
      Object.keys(settings).filter((key) => !["hooks", "description"].includes(key))
        .map((key) => `"${key}" is not a key that it knows`),
    approved({ file, event, indexes }, config) {
      const key = [file, event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...indexes].join(":");
      const state = fieldsOf(fieldsOf(fieldsOf(config.hooks).state)[key]);
      return !!state.trusted_hash && state.enabled !== false;
    },
    sample: { shellTool: "Bash" },
  },
};

function read(call: Call): Facts {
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
    readUsage: async () =>
      await (await import("../transcript_usage.ts"))
        .readCodexUsage(textOf(raw.agent_transcript_path) ?? "", facts.subagentId ?? "") ??
        facts.readUsage?.(),
  };
}

/** The client applies such a command itself. As a shell call it could not mend a violation. */
function patchInShell(command = ""): ToolAction | undefined {
  if (!command.includes("apply_patch")) return undefined;
  const [first, ...lines] = command.trim().split("\n");
  const [, folder = ".", quote, delimiter] = PATCH_HERE_DOCUMENT.exec(first.trim()) ?? [];
  if (!delimiter || lines.indexOf(delimiter) !== lines.length - 1) return undefined;
  const patch = lines.slice(0, -1).join("\n");
  return !quote && /[$`\\]/.test(patch) ? undefined : patches(patch, folder);
}
