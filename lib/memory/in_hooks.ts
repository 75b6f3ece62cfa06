import type { Decision } from "../model/events.ts";
import type { HookContext } from "../model/gates.ts";
import { log } from "../state/log.ts";
import { messageOf } from "../system/user_error.ts";
import { findRequests } from "./find_requests.ts";
import type { Memory } from "./local_store.ts";
import { Memories } from "./memories.ts";
import { readContext, saveContext } from "./project_context.ts";

const MAX_RECALLED = 5;
const HEADING = "The user asked in earlier sessions to remember this. Their prompt comes first:";

export const onSessionStart = neverThrowing(offerContext);
export const onPrompt = neverThrowing(saveAndRecall);
export const onStop = neverThrowing(saveForNextSession);

/** Saves what the prompt asks to have remembered, and recalls what bears on it. */
async function saveAndRecall(context: HookContext<"prompt">): Promise<Decision> {
  const { event, session } = context;
  const memories = Memories.inHook(context);
  const firstTime = ({ id }: Memory) => session.once(`memory ${id}`);

  const notices: string[] = [];
  for (const { text, global } of findRequests(event.text)) {
    try {
      const memory = await memories.add(text, global);
      // The model has just read it in the prompt.
      firstTime(memory);
      notices.push(
        `gate: ${memory.isNew ? "remembered" : "already remembered"} for ` +
          `${global ? "all projects" : "this project"}: "${memory.text}" ` +
          `To undo: gate memory forget ${memory.id}`,
      );
    } catch (error) {
      notices.push(`gate: a sentence was not remembered: ${messageOf(error)}.`);
    }
  }

  const [found] = await Promise.all([
    memories.search(event.text, { strict: true }),
    memories.honcho?.send(),
  ]);
  const lines = found.slice(0, MAX_RECALLED).filter(firstTime).map(({ text }) => `- ${text}`);
  return {
    context: lines.length ? [HEADING, ...lines].join("\n") : undefined,
    notice: notices.join("\n") || undefined,
  };
}

/** Offers the context that an earlier session left in this project. */
async function offerContext(context: HookContext<"session-start">): Promise<Decision> {
  const { project, session } = context;
  const saved = await readContext(project, Memories.inHook(context).honcho);
  if (!saved?.text || session.id && saved.session === session.id) return {};
  if (!session.once(`context ${project.root}`)) return {};
  return { context: `Where the last session in this project stopped:\n${saved.text}` };
}

async function saveForNextSession(context: HookContext<"stop">): Promise<Decision> {
  await saveContext(context, Memories.inHook(context).honcho);
  return {};
}

/** A fault in memory goes to the log, and leaves the rest of the hook's answer standing. */
function neverThrowing<Context>(handle: (context: Context) => Promise<Decision>) {
  return (context: Context): Promise<Decision> =>
    handle(context).catch((error) => {
      log({ type: "error", message: `memory: ${messageOf(error)}` });
      return {};
    });
}
