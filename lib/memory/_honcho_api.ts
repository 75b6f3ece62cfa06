// The calls of Honcho's v3 API, as its SDK makes them. Honcho can delete a session but not a
// message, so each memory is a session of its own, named `gate-SCOPE-ID`.
import type { Config } from "../model/config.ts";
import type { Memory } from "./local_store.ts";

export type HonchoServer = NonNullable<Config["memory"]["honcho"]>;
export type MemoryKey = Pick<Memory, "scope" | "id">;

const PEER = "gate-user";
const SEARCH_LIMIT = 50;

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
    const session = sessionNameOf(memory);
    await Promise.all([
      this.#inWorkspace("POST", "peers", { id: PEER }),
      this.#inWorkspace("POST", "sessions", { id: session }),
    ]);
    await this.#inWorkspace("POST", `sessions/${session}/messages`, {
      messages: [{ peer_id: PEER, content: memory.text, metadata: { gate_scope: memory.scope } }],
    });
  }

  async delete(key: MemoryKey): Promise<void> {
    await this.#inWorkspace("DELETE", `sessions/${sessionNameOf(key)}`);
  }

  async search(scope: string, query: string): Promise<Memory[]> {
    const body = { query, filters: { metadata: { gate_scope: scope } }, limit: SEARCH_LIMIT };
    const messages = JSON.parse(await this.#inWorkspace("POST", "search", body));
    if (!Array.isArray(messages)) throw new Error("the answer to a search is not a list");
    const prefix = sessionNameOf({ scope, id: "" });
    return messages.filter(({ session_id }) => String(session_id).startsWith(prefix))
      .map(({ session_id, content, created_at }) => ({
        id: session_id.slice(prefix.length),
        text: String(content),
        scope,
        saved: String(created_at),
      })).filter(({ id }) => /^\w+$/.test(id));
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
    if (response.ok || method === "DELETE" && response.status === 404) return text;
    throw new Error(`${method} /v3/${path} was answered with status ${response.status}`);
  }
}
