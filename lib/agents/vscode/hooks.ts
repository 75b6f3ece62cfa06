import { join } from "@std/path";
import { readRecord, writeRecord } from "../../state/records.ts";
import { openSession } from "../../state/session.ts";
import { remove } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { type Fields, fieldsOf, listOf, nameOf, textOf, textsOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { Adapter, HookCall, PayloadFacts, ToolAction } from "../common/adapter.ts";
import { patches } from "../common/apply_patch.ts";
import {
  blockOf,
  COMMON_EVENTS,
  commonFacts,
  commonReply,
  permissionOf,
} from "../common/dialect.ts";
import { changes, changesAll, replaces, runs, writes } from "../common/tool_actions.ts";

/** As in `[Terminal 4f2a notification: command completed with exit code 1. …]` */
const TERMINAL_NOTICE = /^\s*\[Terminal \S+ notification:/;

const replace = (input: Fields) => replaces(input.filePath, input.oldString, input.newString);

/** Copilot in VS Code. It runs the hooks that are registered for Copilot CLI or Claude Code. */
export const adapter: Adapter = {
  title: "VS Code",
  events: COMMON_EVENTS,
  actions: {
    run_in_terminal: (input) => runs(input.command, input.isBackground || input.mode === "async"),
    send_to_terminal: (input) => runs(input.command, true),
    create_and_run_task: (input) => runsTask(fieldsOf(input.task)),
    create_file: (input) => writes(input.filePath, input.content),
    replace_string_in_file: replace,
    multi_replace_string_in_file: (input) =>
      changesAll(listOf(input.replacements).map(fieldsOf).map(replace)),
    insert_edit_into_file: (input) => changes(input.filePath),
    edit_notebook_file: (input) => changes(input.filePath),
    editFiles: (input) => changesAll(listOf(input.files).map((file) => changes(file))),
    apply_patch: (input) => patches(input.input),
  },
  folderFields: ["workspaceFolder"],
  readers: "read_file|list_dir|file_search|grep_search|semantic_search|test_search|" +
    "search_workspace_symbols|list_code_usages|read_project_structure|" +
    "read_notebook_cell_output|fetch_webpage|github_repo|get_errors|get_changed_files|" +
    "get_terminal_output|get_task_output|get_vscode_api|test_failure|terminal_selection|" +
    "terminal_last_command|view_image|tool_search|vscode_askQuestions|" +
    "search_subagent|manage_todo_list|memory|runSubagent",
  canAsk: true,
  interrupt: "Stop",
  read,
  messageIn: ({ type, data }) =>
    type === "assistant.message" ? textOf(fieldsOf(data).content) : undefined,
  reply(decision, call) {
    const specific = call?.kind === "stop" ? blockOf(decision) : permissionOf(decision, call);
    return JSON.stringify(commonReply(decision, call, specific));
  },
};

/** VS Code joins a task's arguments into shell text, and quotes only those that hold a space. */
function runsTask({ command, args, isBackground }: Fields): ToolAction | undefined {
  const words = textsOf(args).map((word) => word.includes(" ") ? shellQuote(word) : word);
  return typeof command === "string"
    ? runs([command, ...words].join(" "), isBackground)
    : undefined;
}

function read(call: HookCall): PayloadFacts {
  const facts = commonFacts(call);
  return {
    ...facts,
    subagentId: subagentOfTask(call, facts) ?? facts.subagentId,
    automatic: TERMINAL_NOTICE.test(facts.text ?? ""),
    // This harness runs only in the editor's chat panel.
    attended: true,
  };
}

/** A subagent's task arrives as a prompt with no mark, so it is known by the call that gave it. */
function subagentOfTask({ kind, raw, dryRun }: HookCall, facts: PayloadFacts): string | undefined {
  const tasks = openSession(facts.sessionId, facts.cwd ?? "/").path("tasks");
  const fileOf = (task = "") => join(tasks, `${nameFor(task.trim())}.json`);
  if (kind === "prompt") return readRecord<{ id: string }>(fileOf(facts.text))?.id;
  if (dryRun) return undefined;
  if (kind === "stop") remove(tasks);
  if (kind === "before-tool" && facts.toolName === "runSubagent") {
    const id = nameOf(raw.tool_use_id) ?? "subagent";
    writeRecord(fileOf(textOf(fieldsOf(facts.toolInput).prompt)), { id });
  }
}
