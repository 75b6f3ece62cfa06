import { delay } from "@std/async/delay";

const ID = /^[\w-]{1,512}$/;

/**
 * The part of Honcho's v3 API that gate uses, on loopback. Like a search by meaning, its search
 * gives the nearest messages however far they are; with `embeds` false, it follows the server's
 * text search. A deleted session stays in `deleted`, with its messages, until `purge()`. Set `mode` to "far", "hang", "redirect" or a
 * status.
 */
export function startHoncho(port = 0) {
  const honcho = {
    mode: "up",
    embeds: true,
    requests: [],
    messages: [],
    deleted: new Set(),
    purge,
  };
  const known = new Set();
  const closing = Promise.withResolvers();

  function purge() {
    honcho.messages = honcho.messages.filter(({ session_id }) => !honcho.deleted.has(session_id));
    honcho.deleted.clear();
  }

  function matches(query, { content }) {
    const parts = /[!-/:-@[-`{-~]/.test(query) ? [query] : query.split(" ");
    return honcho.embeds ||
      parts.every((part) => content.toLowerCase().includes(part.toLowerCase()));
  }

  function answer(method, { pathname: path, searchParams }, body) {
    const [, workspace, rest = ""] = /^\/v3\/workspaces(?:\/([^/]+)\/(.*))?$/.exec(path) ?? [];
    const [kind, id, part, action] = rest.split("/");
    const has = (...names) => known.has([workspace, ...names].join("/"));
    const created_at = new Date().toISOString();
    if (workspace ? !has() : path !== "/v3/workspaces") return 404;
    if (rest === "sessions/list") {
      const { contains, in: among } = body.filters.id;
      const ids = [...known].flatMap((key) => key.split(`${workspace}/sessions/`).slice(1))
        .filter((name) => among ? among.includes(name) : name.includes(contains));
      return { items: ids.map((name) => ({ id: name })), page: 1, pages: 1, total: ids.length };
    }
    if (id && !has(kind, id)) return 404;
    if (method === "DELETE" && kind === "sessions") {
      honcho.deleted.add(id);
      known.delete(`${workspace}/${rest}`);
      return 202;
    }
    if (method !== "POST") return 405;
    if (kind === "search") {
      if (!body.query?.trim() || body.limit < 1 || body.limit > 100) return 422;
      const wanted = Object.entries(body.filters?.metadata ?? {});
      return honcho.messages.filter((message) =>
        message.workspace_id === workspace && matches(body.query, message) &&
        wanted.every(([key, value]) => message.metadata[key] === value)
      ).slice(0, body.limit ?? 10);
    }
    if (action === "list") {
      const all = honcho.messages.filter(({ session_id }) => session_id === id);
      if (searchParams.get("reverse") === "true") all.reverse();
      return {
        items: all.slice(0, searchParams.get("size") ?? 50),
        page: 1,
        pages: 1,
        total: all.length,
      };
    }
    if (part === "messages") {
      if (!body.messages.every(({ peer_id }) => has("peers", peer_id))) return 404;
      const place = { session_id: id, workspace_id: workspace, created_at, token_count: 1 };
      const added = body.messages
        .map((message) => ({ id: crypto.randomUUID(), metadata: {}, ...message, ...place }));
      honcho.messages.push(...added);
      return added;
    }
    if (id || !ID.test(body.id)) return 422;
    if (kind === "sessions" && honcho.deleted.has(body.id)) return 404;
    known.add(workspace ? `${workspace}/${kind}/${body.id}` : body.id);
    return { id: body.id, workspace_id: workspace, metadata: {}, configuration: {}, created_at };
  }

  const server = Deno.serve({ hostname: "127.0.0.1", port, onListen() {} }, async (request) => {
    const { method, headers } = request;
    const url = new URL(request.url);
    const path = url.pathname + url.search;
    const body = await request.json().catch(() => undefined);
    honcho.requests.push({ method, path, body, authorization: headers.get("authorization") });
    if (honcho.mode === "hang") await closing.promise;
    if (honcho.mode === "far" && path === "/v3/workspaces") await delay(300);
    if (honcho.mode === "redirect") return Response.redirect(`${honcho.url}/elsewhere`, 307);
    const result = typeof honcho.mode === "number" ? honcho.mode : answer(method, url, body);
    return typeof result === "number"
      ? new Response(null, { status: result })
      : Response.json(result);
  });
  const close = () => (closing.resolve(), server.shutdown());
  const url = `http://127.0.0.1:${server.addr.port}`;
  return Object.assign(honcho, {
    url,
    port: server.addr.port,
    close,
    [Symbol.asyncDispose]: close,
  });
}
