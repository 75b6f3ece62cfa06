import { fieldsOf, listOf, nameOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { patches } from "../common/apply_patch.ts";
import { bridgeReply, commonFacts, textIn } from "../common/dialect.ts";
import { linkSession } from "../common/subagents.ts";
import { replaces, runs, writes } from "../common/tool_actions.ts";

/** The payloads are those of `bridge.js`. */
export const adapter: Adapter = {
  title: "OpenCode",
  events: {
    "session.created": "session-start",
    "chat.message": "prompt",
    "tool.execute.before": "before-tool",
    "tool.execute.after": "after-tool",
    "session.idle": "stop",
    "dispose": "session-end",
  },
  actions: {
    bash: (input) => runs(input.command),
    write: (input) => writes(input.filePath, input.content),
    edit: (i) => replaces(i.filePath, i.oldString, i.newString, i.replaceAll),
    apply_patch: (input) => patches(input.patchText),
  },
  folderFields: ["workdir"],
  readers:
    "read|glob|grep|list|lsp|webfetch|websearch|task|skill|todowrite|question|plan_exit|invalid",
  dropsContextOn: ["tool.execute.before"],
  interrupt: "Esc twice",
  read,
  reply: bridgeReply,
};

function read(call: HookCall): PayloadFacts | undefined {
  const { kind, raw } = call;
  const common = commonFacts(call);
  const [id, parent] = [common.sessionId, nameOf(raw.parent_id)];
  const facts = id && parent
    ? { ...common, sessionId: linkSession(call, id, parent), subagentId: id }
    : common;
  switch (kind) {
    case "prompt": {
      // The client adds parts of its own, such as the text of a file that the prompt names.
      const typed = listOf(raw.parts).filter((part) => !fieldsOf(part).synthetic);
      return { ...facts, text: textIn(typed), automatic: !typed.length };
    }
    case "before-tool":
      return facts;
    case "after-tool":
      // A tool that fails has no such event, but a command that exits with an error has.
      return { ...facts, succeeded: facts.toolName !== "bash" || raw.exit_code === 0 };
    case "stop": {
      const { id: stamp, role, error, finish, agent } = fieldsOf(raw.info);
      const attended = raw.in_terminal_ui === true;
      // A turn also ends when the person interrupts it, or refuses a tool.
      if (error || role === "user" || attended && finish === "tool-calls") return undefined;
      return {
        ...facts,
        stamp,
        attended,
        text: textIn(raw.last_content),
        premature: agent === "plan",
      };
    }
    default:
      return parent ? undefined : facts;
  }
}
