import type { Config } from "../model/config.ts";
import type { HookContext } from "../model/gates.ts";
import type { Project } from "../model/project.ts";
import { findProject, mainCheckout } from "../project/find_project.ts";
import { hash, nameFor } from "../system/hash.ts";
import { UserError } from "../system/user_error.ts";
import { oneLine } from "../text/wording.ts";
import { ownSentences } from "./_own_sentences.ts";
import { looksSecret } from "./_secrets.ts";
import { termsOf } from "./_terms.ts";
import { Honcho, withdraw } from "./honcho.ts";
import {
  addMemory,
  type Memory,
  readCandidates,
  readMemories,
  removeMemories,
} from "./local_store.ts";

export const GLOBAL = "global";
const MAX_MEMORY_CHARS = 500;
export const MEMORY_ID = /^[\da-f]{10}$/;
/** Of a longer prompt, this much at each end is searched for. */
const QUERY_END_CHARS = 1000;

/** One project's memories and the global ones: on this machine, and in Honcho if it is set up. */
export class Memories {
  readonly honcho?: Honcho;
  readonly #scopes: [project: string, global: string];

  constructor(project: Project, { honcho }: Config["memory"], caller: Honcho["caller"]) {
    this.#scopes = [nameFor(mainCheckout(project)), GLOBAL];
    this.honcho = honcho && new Honcho(honcho, caller);
  }

  /** A repository that the agent has only wandered into is not what the person speaks of. */
  static inHook({ project, session, config }: HookContext): Memories {
    const own = project.trusted ? project : findProject(session.launchFolder);
    return new Memories(own, config.memory, "hook");
  }

  list(): Memory[] {
    return this.#scopes.flatMap(readMemories);
  }

  /** Throws a {@linkcode UserError} that says why, without the text, when it is not saved. */
  async add(sentence: string, global: boolean): Promise<Memory & { isNew: boolean }> {
    const text = oneLine(sentence);
    if (text.length > MAX_MEMORY_CHARS) {
      throw new UserError(`it is longer than ${MAX_MEMORY_CHARS} characters`);
    }
    if (looksSecret(text)) throw new UserError("it looks as if it holds a secret");
    if (!termsOf(text).length) throw new UserError("it has no word by which it could be found");
    const scope = this.#scopes[global ? 1 : 0];
    const id = (await hash(`${scope} ${text.toLowerCase().replace(/[.!]+$/, "")}`)).slice(0, 10);
    const memory = { id, text, scope, saved: new Date().toISOString() };
    const isNew = await addMemory(memory);
    if (isNew) this.honcho?.enqueue({ save: memory });
    return { ...memory, isNew };
  }

  /** Best first. With `strict`, only those that are worth the model's attention. */
  async search(query: string, { strict }: { strict: boolean }): Promise<Memory[]> {
    const terms = termsOf(
      query.length > 2 * QUERY_END_CHARS
        ? `${query.slice(0, QUERY_END_CHARS)} ${query.slice(-QUERY_END_CHARS)}`
        : query,
    );
    if (!terms.length) return [];
    const local = this.#scopes.flatMap((scope) => readCandidates(scope, terms));
    const remote = await this.#searchHoncho(query);
    const candidates = new Map([...remote, ...local].map((memory) => [memory.id, memory]));
    if (!candidates.size) return [];
    return (await import("./_rank.ts")).rank([...candidates.values()], terms, strict);
  }

  async forget(ids: string[]): Promise<void> {
    const local = new Map(this.list().map(({ id, scope }) => [id, scope]));
    for (const scope of this.#scopes) {
      // What was saved on another machine may be in either scope.
      const here = ids.filter((id) => (local.get(id) ?? scope) === scope);
      withdraw(here.map((id) => ({ scope, id })), this.honcho);
      if (here.length) await removeMemories(scope, here);
    }
  }

  /** Pasted text and secrets stay on this machine. */
  async #searchHoncho(prompt: string): Promise<Memory[]> {
    if (!this.honcho) return [];
    const query = ownSentences(prompt)
      .filter(({ text }) => text.length <= MAX_MEMORY_CHARS && !looksSecret(text))
      .map(({ text }) => text).join(" ").slice(0, MAX_MEMORY_CHARS).toWellFormed();
    const found = query ? await this.honcho.search(this.#scopes, query) : [];
    return found.map((memory) => ({
      ...memory,
      text: oneLine(memory.text).slice(0, MAX_MEMORY_CHARS),
    }));
  }
}
