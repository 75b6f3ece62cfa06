// The calls of Honcho's v3 API, as its SDK makes them. Honcho can delete a session but not a
// message, so each memory is a session of its own, named `gate-SCOPE-ID`. A deleted session keeps
// its name and its messages until the server has purged it, which can take any time.
import type { Config } from "../model/config.ts";
import type { Memory } from "./local_store.ts";

export type HonchoServer = NonNullable<Config["memory"]["honcho"]>;
export type MemoryKey = Pick<Memory, "scope" | "id">;

const PEER = "gate-user";
/** One page of the server's lists holds as many. */
const SEARCH_LIMIT = 50;

class NotFound extends Error {}

interface HonchoMessage {
  session_id: string;
  content: string;
  created_at: string;
}

export function sessionNameOf({ scope, id }: MemoryKey): string {
  return `gate-${scope}-${id}`;
}

export class HonchoApi {
  readonly #workspace: string;
  #ready?: Promise<unknown>;

  /** How long the server took to answer the first call. */
  greetingMs?: number;

  /** With `greetingSignal`, a server that is silent is given up on before `signal` fires. */
  constructor(
    readonly server: HonchoServer,
    readonly signal: AbortSignal,
    readonly greetingSignal = signal,
  ) {
    this.#workspace = server.workspace ?? "default";
  }

  async save(memory: Memory): Promise<void> {
    const [, session] = await Promise.all([
      this.#inWorkspace("POST", "peers", { id: PEER }),
      this.#openSession(memory),
    ]);
    await this.#inWorkspace("POST", `sessions/${session}/messages`, {
      messages: [{ peer_id: PEER, content: memory.text, metadata: { gate_scope: memory.scope } }],
    });
  }

  async delete(key: MemoryKey): Promise<void> {
    for (const session of await this.#sessionsOf(key)) {
      await this.#inWorkspace("DELETE", `sessions/${session}`).catch(unlessNotFound);
    }
  }

  async search(scope: string, text: string): Promise<Memory[]> {
    // Any punctuation makes the server look for the query as one exact phrase.
    const query = text.replace(/[!-/:-@[-`{-~\s]+/g, " ").trim();
    if (!query) return [];
    const body = { query, filters: { metadata: { gate_scope: scope } }, limit: SEARCH_LIMIT };
    const messages = listIn<HonchoMessage>(await this.#inWorkspace("POST", "search", body));
    if (!messages.length) return [];
    const live = await this.#liveSessions({ in: messages.map(({ session_id }) => session_id) });
    return messages.filter(({ session_id }) => live.includes(session_id))
      .flatMap((message) => memoryIn(scope, message));
  }

  /** The version of a memory that was saved last. A search would order them by likeness. */
  async newest(key: MemoryKey): Promise<Memory | undefined> {
    const pages = (await this.#sessionsOf(key)).map((session) =>
      this.#inWorkspace("POST", `sessions/${session}/messages/list?page=1&size=1&reverse=true`, {})
    );
    return (await Promise.all(pages)).flatMap(listIn<HonchoMessage>)
      .flatMap((message) => memoryIn(key.scope, message))
      .sort((a, b) => Date.parse(a.saved) - Date.parse(b.saved)).at(-1);
  }

  /** While a deleted session holds the name, the memory gets `gate-SCOPE-ID-SUFFIX`. */
  async #openSession(key: MemoryKey): Promise<string> {
    const open = (id: string) => this.#inWorkspace("POST", "sessions", { id }).then(() => id);
    const name = sessionNameOf(key);
    return await open(name).catch(unlessNotFound) ?? (await this.#sessionsOf(key))[0] ??
      await open(`${name}-${Date.now().toString(36)}`);
  }

  #sessionsOf(key: MemoryKey): Promise<string[]> {
    return this.#liveSessions({ contains: sessionNameOf(key) });
  }

  async #liveSessions(id: { in: string[] } | { contains: string }): Promise<string[]> {
    const page = await this.#inWorkspace("POST", "sessions/list", { filters: { id } });
    return listIn<{ id: string }>(page).map((session) => session.id);
  }

  async #inWorkspace(method: string, path: string, body?: object): Promise<string> {
    await (this.#ready ??= this.#greet());
    return await this.#call(method, `workspaces/${this.#workspace}/${path}`, body);
  }

  async #greet(): Promise<void> {
    const startedAt = performance.now();
    await this.#call("POST", "workspaces", { id: this.#workspace }, this.greetingSignal);
    this.greetingMs = Math.ceil(performance.now() - startedAt) || 1;
  }

  async #call(method: string, path: string, body?: object, signal = this.signal): Promise<string> {
    const key = this.server.apiKey ?? Deno.env.get("HONCHO_API_KEY");
    const response = await fetch(`${this.server.url.replace(/\/+$/, "")}/v3/${path}`, {
      method,
      headers: { "content-type": "application/json", ...key && { authorization: `Bearer ${key}` } },
      body: JSON.stringify(body),
      // Nothing goes to an address that the config does not name.
      redirect: "error",
      signal,
    });
    const text = await response.text();
    if (response.ok) return text;
    const message = `${method} /v3/${path} was answered with status ${response.status}`;
    throw response.status === 404 ? new NotFound(message) : new Error(message);
  }
}

function unlessNotFound(error: unknown): undefined {
  if (!(error instanceof NotFound)) throw error;
}

/** The items of an answer that is a list, or a page of one. */
function listIn<Item>(answer: string): Item[] {
  const parsed = JSON.parse(answer);
  const items = parsed?.items ?? parsed;
  if (!Array.isArray(items)) throw new Error("its answer is not a list");
  return items;
}

function memoryIn(scope: string, { session_id, content, created_at }: HonchoMessage): Memory[] {
  const prefix = sessionNameOf({ scope, id: "" });
  const [id] = session_id.slice(prefix.length).split("-");
  if (!session_id.startsWith(prefix) || !/^\w+$/.test(id)) return [];
  return [{ id, text: String(content), scope, saved: String(created_at) }];
}
