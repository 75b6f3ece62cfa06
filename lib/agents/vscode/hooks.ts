import { type Fields, fieldsOf, listOf, textOf } from "../../text/fields.ts";
import type { Adapter } from "../common/adapter.ts";
import { patches } from "../common/apply_patch.ts";
import {
  blockOf,
  COMMON_EVENTS,
  commonFacts,
  commonReply,
  permissionOf,
} from "../common/dialect.ts";
import { changes, changesAll, replaces, runs, writes } from "../common/tool_actions.ts";

const replace = (input: Fields) => replaces(input.filePath, input.oldString, input.newString);

/** Copilot in VS Code. It runs the hooks that are registered for Copilot CLI or Claude Code. */
export const adapter: Adapter = {
  title: "VS Code",
  events: COMMON_EVENTS,
  actions: {
    run_in_terminal: (input) => runs(input.command, input.isBackground || input.mode === "async"),
    create_file: (input) => writes(input.filePath, input.content),
    replace_string_in_file: replace,
    multi_replace_string_in_file: (input) =>
      changesAll(listOf(input.replacements).map(fieldsOf).map(replace)),
    insert_edit_into_file: (input) => changes(input.filePath),
    edit_notebook_file: (input) => changes(input.filePath),
    editFiles: (input) => changesAll(listOf(input.files).map((file) => changes(file))),
    apply_patch: (input) => patches(input.input),
  },
  readers: "read_file|list_dir|file_search|grep_search|semantic_search|test_search|" +
    "search_workspace_symbols|list_code_usages|read_project_structure|" +
    "read_notebook_cell_output|fetch_webpage|github_repo|get_errors|get_changed_files|" +
    "get_terminal_output|get_task_output|get_vscode_api|test_failure|terminal_selection|" +
    "terminal_last_command|manage_todo_list|memory|runSubagent",
  canAsk: true,
  interrupt: "Stop",
  // This harness runs only in the editor's chat panel.
  read: (call) => ({ ...commonFacts(call), attended: true }),
  messageIn: ({ type, data }) =>
    type === "assistant.message" ? textOf(fieldsOf(data).content) : undefined,
  reply(decision, call) {
    const specific = call?.kind === "stop" ? blockOf(decision) : permissionOf(decision, call);
    return JSON.stringify(commonReply(decision, call, specific));
  },
};
