import { type Fields, fieldsOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { commonFacts, commonReply } from "../common/dialect.ts";
import { replaces, runs, writes } from "../common/tool_actions.ts";

/** A headless run puts what the session's start added in front of the prompt. */
const START_CONTEXT = /^<hook_context>.*?<\/hook_context>\s*/s;

export const adapter: Adapter = {
  title: "Gemini CLI",
  events: {
    SessionStart: "session-start",
    BeforeAgent: "prompt",
    BeforeTool: "before-tool",
    AfterTool: "after-tool",
    AfterAgent: "stop",
    Notification: "notification",
    SessionEnd: "session-end",
  },
  actions: {
    run_shell_command: (input) => runs(input.command, input.is_background),
    write_file: (input) => writes(input.file_path, input.content),
    replace: (i) => replaces(i.file_path, i.old_string, i.new_string, i.allow_multiple),
  },
  folderFields: ["dir_path"],
  readers: "read_file|read_many_files|list_directory|glob|grep_search|web_fetch|" +
    "google_web_search|list_background_processes|read_background_output|complete_task|" +
    "invoke_agent|update_topic|write_todos|activate_skill|enter_plan_mode|" +
    "exit_plan_mode|ask_user",
  sandboxVariable: "SANDBOX",
  dropsContextOn: ["BeforeTool"],
  interrupt: "Esc",
  read,
  reply(decision, call) {
    const denial = decision.block && call?.kind === "before-tool" && { decision: "deny" };
    return JSON.stringify({ ...commonReply(decision, call), ...denial });
  },
};

function read(call: HookCall): PayloadFacts {
  const { kind, raw } = call;
  const facts = commonFacts(call);
  const inShell = facts.toolName === "run_shell_command";
  return {
    ...facts,
    text: kind === "stop" ? textOf(raw.prompt_response) : facts.text?.replace(START_CONTEXT, ""),
    ...kind === "after-tool" && outcomeOf(fieldsOf(raw.tool_response), inShell),
  };
}

function outcomeOf({ error, llmContent, returnDisplay }: Fields, inShell: boolean): PayloadFacts {
  if (error) return { succeeded: false };
  if (inShell) {
    // The client names an exit code only when it is not 0, so nothing says that a command passed.
    const ending = textOf(llmContent)?.slice(-200) ?? "";
    return /^Exit Code: [1-9]/m.test(ending) ? { succeeded: false } : {};
  }
  const { isNewFile, originalContent } = fieldsOf(returnDisplay);
  return { succeeded: true, original: isNewFile ? null : textOf(originalContent) };
}
