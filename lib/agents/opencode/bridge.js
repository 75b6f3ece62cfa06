import { isMainThread } from "node:worker_threads";
import { callGate } from "../common/bridge.js";

// deno-lint-ignore no-process-global
const headless = isMainThread && process.argv.includes("run");
/** The user's copy of this file and a project's can both be loaded. One is enough. */
const connected = globalThis[Symbol.for("gate")] ??= new WeakSet();

export default function gate({ client, directory }) {
  if (connected.has(client)) return {};
  connected.add(client);
  /** By id, the sessions that have had a message: `{ parent_id, settings, judged, dropped }`. */
  const sessions = new Map();
  const stopping = new Set();

  async function send(name, id, fields) {
    const { parent_id } = sessions.get(id) ?? {};
    // The terminal UI runs its plugins in a worker.
    const base = { session_id: id, parent_id, cwd: directory, in_terminal_ui: !isMainThread };
    const reply = await callGate(name, { ...base, ...fields });
    if (reply.notice) tell(reply.notice);
    return reply;
  }

  function tell(message) {
    if (headless) return console.error(message);
    client.tui.showToast({ body: { message, variant: "info", duration: 10_000 } }).catch(() => {});
  }

  /** OpenCode has no stop hook, so a block is a new message to a session that has gone idle. */
  async function judgeStop(id) {
    const session = sessions.get(id);
    // A prompt that was dropped leaves the session idle too, but began no turn.
    if (!session || session.parent_id || session.dropped) return;
    const { data } = await client.session.messages({ path: { id }, query: { limit: 1 } });
    const { info, parts } = data.at(-1);
    if (session.judged === info.id) return;
    session.judged = info.id;
    const { block } = await send("session.idle", id, { info, last_content: parts });
    if (!block) return;
    session.continued = true;
    const message = { type: "text", text: block, metadata: { gate: true } };
    const body = { ...session.settings, parts: [message] };
    const answer = await client.session.prompt({ path: { id }, body });
    // `opencode run` stopped printing when the session first went idle.
    if (headless) answer.data.parts.forEach(({ type, text }) => type === "text" && tell(text));
    await judgeStop(id);
  }

  function onIdle(id) {
    const work = judgeStop(id).catch(() => {}).finally(() => stopping.delete(work));
    stopping.add(work);
  }

  const toolCall = ({ tool, callID }, args) => (
    { tool_name: tool, tool_use_id: callID, tool_input: args }
  );

  return {
    async "chat.message"({ sessionID: id }, { message, parts }) {
      if (parts.some(({ metadata }) => metadata?.gate)) return;
      const replies = [];
      if (!sessions.has(id)) {
        const found = await client.session.get({ path: { id } }).catch(() => {});
        sessions.set(id, { parent_id: found?.data?.parentID });
        replies.push(await send("session.created", id));
      }
      const { agent, model, variant = model?.variant } = message;
      sessions.get(id).settings = { agent, model, variant };
      const texts = parts.filter(({ type }) => type === "text");
      const reply = await send("chat.message", id, { prompt_id: message.id, parts: texts });
      sessions.get(id).dropped = !!reply.block;
      if (reply.block) {
        // Only an error drops a prompt. Its toast says nothing, and would replace an earlier one.
        if (headless) tell(reply.block);
        else setTimeout(tell, 500, reply.block);
        throw new Error(reply.block);
      }
      const text = [...replies, reply].flatMap(({ context }) => context ?? []).join("\n");
      const ids = { id: `${parts.at(-1)?.id}g`, sessionID: id, messageID: message.id };
      if (text && parts.length) parts.push({ ...ids, type: "text", text, synthetic: true });
    },
    async "tool.execute.before"(call, { args }) {
      const { block } = await send("tool.execute.before", call.sessionID, toolCall(call, args));
      if (block) throw new Error(block);
    },
    async "tool.execute.after"(call, result) {
      const fields = { ...toolCall(call, call.args), exit_code: result?.metadata?.exit };
      const { context } = await send("tool.execute.after", call.sessionID, fields);
      if (context && typeof result?.output === "string") result.output += `\n\n${context}`;
      else if (context) result?.content?.push({ type: "text", text: context });
    },
    event({ event: { type, properties } }) {
      if (type === "session.idle") onIdle(properties.sessionID);
      // By then `opencode run` no longer refuses what it would ask, and the model would wait for ever.
      const unheard = headless && [...sessions.values()].some(({ continued }) => continued);
      if (type === "permission.asked" && unheard) {
        const path = { id: properties.sessionID, permissionID: properties.id };
        client.postSessionIdPermissionsPermissionId({ path, body: { response: "reject" } })
          .catch(() => {});
      }
    },
    async dispose() {
      if (headless) [...sessions.keys()].forEach(onIdle);
      while (headless && stopping.size) await Promise.all(stopping);
      await Promise.all([...sessions.keys()].map((id) => send("dispose", id)));
    },
  };
}
