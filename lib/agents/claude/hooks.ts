import { basename, join } from "@std/path";
import { homeFolder, listFolder } from "../../system/files.ts";
import { fieldsOf, listOf, textOf, textsOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import {
  CLAUDE_EVENTS,
  commonFacts,
  dialectReply,
  reportsFailure,
  WAKE_EVENT,
} from "../common/dialect.ts";
import { changes, replaces, runs, writes } from "../common/tool_actions.ts";

/** The permission modes in which the terminal was seen to put a hook's question to the person. */
const ASKING_MODES = ["default", "acceptEdits"];

export const adapter: Adapter = {
  title: "Claude Code",
  // Only the expansion proves that the person typed the command: a prompt can be scheduled.
  events: { ...CLAUDE_EVENTS, UserPromptExpansion: "force-exit", [WAKE_EVENT]: "wake" },
  actions: {
    Bash: (input) => runs(input.command, input.run_in_background),
    Monitor: (input) => runs(input.command, true),
    PowerShell: ({ command, run_in_background }) =>
      runs(
        typeof command === "string" && `pwsh -Command ${shellQuote(command)}`,
        run_in_background,
      ),
    Write: (input) => writes(input.file_path, input.content),
    Edit: (i) => replaces(i.file_path, i.old_string, i.new_string, i.replace_all),
    MultiEdit: (input) => changes(input.file_path),
    NotebookEdit: (input) => changes(input.notebook_path),
  },
  readers: "Read|Glob|Grep|LSP|WebFetch|WebSearch|ToolSearch|ListMcpResourcesTool|" +
    "ReadMcpResourceTool|McpTaskCheck|Agent|Task|Workflow|Skill|SendMessage|" +
    "ListAgents|TaskCreate|TaskGet|TaskList|TaskUpdate|TaskOutput|TaskStop|TodoWrite|" +
    "CronCreate|CronDelete|CronList|ScheduleWakeup|EnterPlanMode|EnterWorktree|" +
    "ExitPlanMode|ExitWorktree|AskUserQuestion|ReportFindings|StructuredOutput",
  launchVariable: "CLAUDE_PROJECT_DIR",
  canAsk: true,
  blockKeepsResult: true,
  interrupt: "Esc",
  read,
  reply(decision, call) {
    const text = dialectReply(decision, call);
    return text === "{}" ? "" : text;
  },
  answerIn({ type, message }) {
    const { id, model, usage } = fieldsOf(message);
    // The client writes messages of its own, such as an API error, under this model.
    if (type !== "assistant" || !usage || model === "<synthetic>") return undefined;
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens, output_tokens } =
      fieldsOf(usage);
    const input = [input_tokens, cache_creation_input_tokens, cache_read_input_tokens];
    return { id, model, input, output: output_tokens };
  },
};

function read(call: HookCall): PayloadFacts | undefined {
  const { kind, raw } = call;
  const facts = commonFacts(call);
  const attended = Deno.env.get("CLAUDE_CODE_SESSION_ATTENDED") === "1";
  switch (kind) {
    case "prompt":
      return { ...facts, automatic: facts.text?.trimStart().startsWith("<task-notification>") };
    case "force-exit":
      // The plugin's command has its name in front.
      if (raw.command_name !== "force-exit" && raw.command_name !== "gate:force-exit") {
        return undefined;
      }
      return { ...facts, text: textOf(raw.command_args) };
    case "before-tool": {
      const asks = ASKING_MODES.includes(String(raw.permission_mode));
      return { ...facts, questionsReachPerson: attended && asks && !facts.subagentId };
    }
    case "after-tool": {
      const response = fieldsOf(raw.tool_response);
      const original = response.type === "create"
        ? null
        : textOf(response.originalFile, response.original_file);
      // An interpretation comes with an exit code that the client excuses, such as that of `grep`.
      const unclear = response.backgroundTaskId || response.interrupted ||
        response.returnCodeInterpretation;
      const output = textsOf([response.stdout, response.stderr]).join("\n");
      const shellSetup = envFiles(textOf(raw.session_id));
      return {
        ...facts,
        original,
        attended,
        shellSetup,
        output,
        succeeded: unclear ? undefined : !reportsFailure(call),
      };
    }
    case "stop": {
      const waiting = listOf(raw.background_tasks).map(fieldsOf)
        .some(({ type, status = "running" }) => type === "subagent" && status === "running");
      const premature = waiting || raw.permission_mode === "plan";
      return {
        ...facts,
        premature,
        attended,
        shellSetup: envFiles(textOf(raw.session_id)),
        firstInTurn: !raw.stop_hook_active,
      };
    }
    case "wake":
      return attended ? facts : undefined;
    case "subagent-stop":
      // A compaction ends with this event too.
      return raw.agent_type === "" ? undefined : facts;
    default:
      return facts;
  }
}

/** The person's `CLAUDE_ENV_FILE`, then those that the client gave to hooks, in its own order. */
function envFiles(session = ""): string[] {
  const settings = Deno.env.get("CLAUDE_CONFIG_DIR") || join(homeFolder(), ".claude");
  const folder = join(settings, "session-env", basename(session) || "none");
  const names = listFolder(folder).map(({ name }) => name);
  const written = ["setup", "sessionstart", "cwdchanged", "filechanged"]
    .flatMap((event) => names.filter((name) => name.startsWith(`${event}-hook-`)));
  return [
    ...textsOf(Deno.env.get("CLAUDE_ENV_FILE") || []),
    ...written.map((name) => join(folder, name)),
  ];
}
