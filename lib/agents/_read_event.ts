import { resolve } from "@std/path";
import type { HookEvent, ToolCall } from "../model/events.ts";
import { orUndefined } from "../system/files.ts";
import { fieldsOf, lookUp, nameOf, textOf } from "../text/fields.ts";
import type { Adapter, HookCall, PayloadFacts } from "./common/adapter.ts";

/** A whole prompt of one line, so that no block reason or pasted text can pass for it. */
const FORCE_EXIT_PHRASE =
  /^(?:(?:gate |\/)force-exit(?::|\s|$)|force-exit(?::|(?= +["'])|$))(.*)$/i;

const ALLOW_PHRASE = /^\s*`?gate allow`?\.?\s*$/i;

const transcripts = () => import("./common/transcript.ts");
const settingsGuard = async () => (await import("./setup/settings_guard.ts")).settingsGuard();

/** Undefined when the payload lacks what the event is about. `complain` hears what was wrong. */
export function readEvent(
  agent: Adapter,
  call: HookCall,
  facts: PayloadFacts,
  complain: (problem: string) => void,
): HookEvent | undefined {
  const { kind, name, raw } = call;
  const { sessionId, subagentId, text = "" } = facts;
  const named = agent.launchVariable ? Deno.env.get(agent.launchVariable) : facts.launchFolder;
  const folder = named ? resolve(named) : undefined;
  const cwd = resolve(folder ?? orUndefined(Deno.cwd) ?? "/", facts.cwd ?? ".");
  const base = { sessionId, subagentId, cwd, launchFolder: folder ?? cwd, raw };
  const hasCommand = Object.values(agent.events).includes("force-exit");
  const typed = hasCommand
    ? `/${call.viaPlugin ? "gate:" : ""}force-exit "reason"`
    : 'send gate force-exit "reason" as a prompt';
  const wayOut = `${agent.interrupt}, then ${typed}`;
  switch (kind) {
    case "prompt": {
      const fromPerson = !subagentId && !facts.automatic;
      const reason = fromPerson && !hasCommand ? forceExitReason(text) : undefined;
      if (reason !== undefined) return { ...base, kind: "force-exit", reason };
      return { ...base, kind, text, fromPerson, allows: ALLOW_PHRASE.test(text) };
    }
    case "force-exit":
      return subagentId ? undefined : { ...base, kind, reason: unquoted(text) };
    case "before-tool":
    case "after-tool": {
      if (!facts.toolName) return void complain(`its ${name} names no tool`);
      const tool = readTool(agent, facts.toolName, facts, cwd, complain);
      const folders = agent.folderFields?.map((field) => fieldsOf(facts.toolInput)[field]) ?? [];
      if (tool.kind === "shell") base.cwd = resolve(cwd, nameOf(...folders) ?? ".");
      if (kind === "before-tool") {
        const attended = facts.questionsReachPerson;
        return { ...base, kind, tool, canAsk: !!agent.canAsk, attended, settingsGuard };
      }
      const running = tool.kind === "shell" && tool.background;
      const { attended, shellSetup, output } = facts;
      return {
        ...base,
        kind,
        tool,
        attended,
        shellSetup,
        output,
        succeeded: running ? undefined : facts.succeeded,
      };
    }
    case "stop": {
      const { premature, firstInTurn, attended, shellSetup, transcript } = facts;
      const readLastMessage = async () =>
        agent.messageIn && transcript
          ? (await transcripts()).readLastMessage(agent, call, transcript)
          : facts.text;
      return {
        ...base,
        kind,
        readLastMessage,
        attended,
        shellSetup,
        premature,
        firstInTurn,
        wayOut,
      };
    }
    case "subagent-stop": {
      const readUsage = async () => (await transcripts()).readUsage(agent, call, facts);
      const readLastMessage = text ? () => Promise.resolve(text) : undefined;
      const subagentType = facts.subagentType ?? "unknown";
      return { ...base, kind, subagentType, readUsage, readLastMessage, wayOut };
    }
    case "notification":
      return { ...base, kind, message: text };
    default:
      return { ...base, kind };
  }
}

function readTool(
  agent: Adapter,
  name: string,
  { toolInput, original }: PayloadFacts,
  cwd: string,
  complain: (problem: string) => void,
): ToolCall {
  const input = fieldsOf(toolInput);
  const readAction = lookUp(agent.actions, name);
  if (!readAction) {
    // A prompt that the model schedules or sends comes back looking typed, so guards judge it now.
    const prompt = textOf(input.prompt, input.message) ?? "";
    if (ALLOW_PHRASE.test(prompt)) return { name, kind: "shell", command: "gate allow" };
    if (forceExitReason(prompt) !== undefined) {
      return { name, kind: "shell", command: "gate force-exit" };
    }
    return { name, kind: new RegExp(`^(?:${agent.readers})$`).test(name) ? "read" : "unknown" };
  }
  const action = readAction(input);
  if (!action) complain(`its call of ${name} lacks a command or a file`);
  if (action?.kind !== "edit") return { name, ...action ?? { kind: "unknown" } };
  const edits = action.edits.map(({ path, movedFrom, ...change }) => ({
    ...change,
    path: resolve(cwd, path),
    movedFrom: movedFrom && resolve(cwd, movedFrom),
    original,
  }));
  return { name, kind: "edit", edits };
}

function forceExitReason(prompt: string): string | undefined {
  const text = prompt.trim();
  const reason = text.includes("\n") ? undefined : FORCE_EXIT_PHRASE.exec(text)?.[1];
  return reason && unquoted(reason);
}

function unquoted(text: string): string {
  return text.trim().replace(/^(["'])(.*)\1$/s, "$2");
}
