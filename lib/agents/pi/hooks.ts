import { fromFileUrl } from "@std/path";
import { homeFolder, orUndefined } from "../../system/files.ts";
import { fieldsOf, listOf, textOf } from "../../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "../common/adapter.ts";
import { bridgeReply, commonFacts, textIn } from "../common/dialect.ts";
import { changesAll, replaces, runs, writes } from "../common/tool_actions.ts";

/** The payloads are those of `bridge.js`. */
export const adapter: Adapter = {
  title: "Pi",
  events: {
    session_start: "session-start",
    input: "prompt",
    tool_call: "before-tool",
    tool_result: "after-tool",
    agent_before_settle: "stop",
    session_shutdown: "session-end",
  },
  actions: {
    bash: (input) => runs(input.command),
    write: (input) => writes(expanded(input.path), input.content),
    edit: ({ path, edits }) =>
      changesAll(
        listOf(edits).map(fieldsOf).map((e) => replaces(expanded(path), e.oldText, e.newText)),
      ),
  },
  readers: "read|grep|find|ls|codemode|tool_search",
  canAsk: true,
  dropsContextOn: ["tool_call"],
  interrupt: "Esc",
  read,
  reply: bridgeReply,
};

function read(call: HookCall): PayloadFacts | undefined {
  const { kind, raw } = call;
  if (raw.outcome === "aborted" || raw.outcome === "error") return undefined;
  const facts = commonFacts(call);
  const exitedWell = raw.exit_code === undefined ? undefined : raw.exit_code === 0;
  return {
    ...facts,
    stamp: facts.stamp ?? raw.leaf_id,
    text: kind === "stop" ? textIn(raw.last_content) : facts.text,
    automatic: raw.source === "extension",
    attended: raw.mode === "tui",
    succeeded: !raw.is_error && (facts.toolName !== "bash" || exitedWell),
  };
}

/** Pi's tools take `~/a` and `file:///a` as paths. */
function expanded(path: unknown): string | undefined {
  const text = textOf(path);
  if (text?.startsWith("file://")) return orUndefined(() => fromFileUrl(text));
  return text?.replace(/^~(?=\/|$)/, homeFolder);
}
