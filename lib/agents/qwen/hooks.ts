import { join } from "@std/path";
import { fieldsOf, listOf, nameOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { CLAUDE_EVENTS, commonFacts, dialectReply, reportsFailure } from "../common/dialect.ts";
import { changes, replaces, runs, writes } from "../common/tool_actions.ts";

export const adapter: Adapter = {
  title: "Qwen Code",
  events: CLAUDE_EVENTS,
  actions: {
    run_shell_command: (input) => runs(input.command, input.is_background),
    monitor: (input) => runs(input.command, true),
    write_file: (input) => writes(input.file_path, input.content),
    edit: (i) => replaces(i.file_path, i.old_string, i.new_string, i.replace_all),
    notebook_edit: (input) => changes(input.notebook_path),
  },
  folderFields: ["directory"],
  readers: "read_file|grep_search|glob|list_directory|lsp|web_fetch|web_search|zoom_image|" +
    "tool_search|read_mcp_resource|agent|workflow|skill|send_message|list_agents|todo_write|" +
    "task_create|task_update|task_list|task_stop|cron_create|cron_list|cron_delete|loop_wakeup|" +
    "enter_plan_mode|exit_plan_mode|enter_worktree|exit_worktree|ask_user_question|" +
    "structured_output|report_findings|get_goal|update_goal",
  launchVariable: "QWEN_PROJECT_DIR",
  sandboxVariable: "SANDBOX",
  canAsk: true,
  dropsContextOn: ["PreToolUse"],
  interrupt: "Esc",
  read,
  reply: dialectReply,
  answerIn({ uuid, model, usageMetadata }) {
    const { promptTokenCount, candidatesTokenCount } = fieldsOf(usageMetadata);
    if (promptTokenCount === undefined) return undefined;
    return { id: uuid, model, input: [promptTokenCount], output: candidatesTokenCount };
  },
};

function read(call: HookCall): PayloadFacts | undefined {
  const { kind, raw } = call;
  const facts = commonFacts(call);
  switch (kind) {
    case "prompt": {
      // The event also comes after each tool's result, with an empty prompt.
      const text = nameOf(raw.submitted_prompt, raw.prompt);
      return text ? { ...facts, text } : undefined;
    }
    case "after-tool":
      return { ...facts, succeeded: succeeded(call) };
    case "stop": {
      const waiting = listOf(raw.background_tasks).map(fieldsOf)
        .some(({ agent_type, status }) => agent_type && status === "running");
      return { ...facts, premature: waiting || raw.permission_mode === "plan" };
    }
    case "subagent-stop": {
      // The payload names the parent's transcript, in `chats/`.
      const own = `../../subagents/${facts.sessionId}/agent-${facts.subagentId}.jsonl`;
      return { ...facts, transcript: facts.transcript && join(facts.transcript, own) };
    }
    default:
      return facts;
  }
}

function succeeded(call: HookCall): boolean | undefined {
  if (reportsFailure(call)) return false;
  if (call.raw.tool_name !== "run_shell_command") return true;
  // The client excuses some exit codes, such as that of `grep`, and names none for a job.
  const result = textOf(fieldsOf(call.raw.tool_response).llmContent) ?? "";
  const code = [...result.matchAll(/^Exit Code: (.*)\nSignal: /gm)].at(-1)?.[1];
  return code === "0" || undefined;
}
