/**
 * Serves a scripted model on loopback. A script is a list of turns, after which the model says
 * "Done.", or a function from `(body, request)` to a turn. A turn is one of
 *
 *     { text }                       ends the model's turn
 *     { tool, input }                calls a tool
 *     { tools: [{ tool, input }] }   calls several in one message
 *     { status }                     fails the request with that HTTP status
 *
 * and may add `subagent: true` where the client marks a subagent's requests. In a
 * list, a function stands for the turn that it returns, so a test can look around in mid-run.
 *
 * Each request is kept as `{body, model, tools, text}`, where `text` is what the model had not been
 * shown before. `shown()` joins that for all requests. `wire` is the vendor's protocol.
 */
export function startScriptedModel(script, wire) {
  const requests = [];
  const subagentRequests = [];
  const queue = Array.isArray(script) ? [...script] : [];

  function nextTurn(request) {
    if (!Array.isArray(script)) return script(request.body, request);
    const index = queue.findIndex((turn) => !!turn.subagent === request.subagent);
    const [turn] = index < 0 ? [] : queue.splice(index, 1);
    return typeof turn === "function" ? turn(request.body, request) : turn;
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (http) => {
    const body = await http.json().catch(() => undefined);
    if (!body || !wire.serves(new URL(http.url).pathname)) {
      return Response.json({}, { status: 404 });
    }
    const request = { body, model: body.model, subagent: false, ...wire.read(body, http.headers) };
    if (!request.aside) (request.subagent ? subagentRequests : requests).push(request);
    const turn = (request.aside ? undefined : await nextTurn(request)) ?? { text: "Done." };
    if (!turn.status) return wire.answer(body, turn.text, turn.tools ?? (turn.tool ? [turn] : []));
    const error = { type: "api_error", message: "scripted failure" };
    return Response.json({ type: "error", error }, { status: turn.status });
  });

  const close = () => server.shutdown();
  return {
    url: `http://127.0.0.1:${server.addr.port}`,
    requests,
    subagentRequests,
    shown: () => [...requests, ...subagentRequests].map(({ text }) => text).join("\n"),
    close,
    [Symbol.asyncDispose]: close,
  };
}

export function eventStream(events) {
  const lines = events.map((event) =>
    `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`
  );
  return new Response(lines.join(""), { headers: { "content-type": "text/event-stream" } });
}

/** The messages that follow the last one for which `fromModel` holds. */
export function sinceModelSpoke(messages, fromModel) {
  return messages.slice(messages.findLastIndex(fromModel) + 1);
}

/** The text in a message, however the vendor nests it. */
export function textOf(content) {
  if (Array.isArray(content)) return content.map(textOf).join("\n");
  if (typeof content !== "object" || content === null) return content ?? "";
  return textOf(content.text ?? content.output ?? content.content ?? JSON.stringify(content));
}

export function newId(prefix) {
  return `${prefix}_${crypto.randomUUID().replaceAll("-", "").slice(0, 24)}`;
}
