// One file for each project and one for the global memories, with a line for each memory.
import { appendRecord, decodeRecord, statePath, writePrivate } from "../state/records.ts";
import { withLock } from "../state/with_lock.ts";
import { exists, listFolder, readText, remove } from "../system/files.ts";
import { UserError } from "../system/user_error.ts";
import { termsOf, weightOf } from "./_terms.ts";

export interface Memory {
  id: string;
  text: string;
  /** `global`, or a name that stands for one project. */
  scope: string;
  /** In ISO 8601. */
  saved: string;
}

/** Each line ends with the terms of its text, so that a search parses only the lines that match. */
const TERMS_KEY = '"terms":';
const MAX_CANDIDATES = 40;
const LOCK_PATIENCE_MS = 2000;

const fileOf = (scope: string) => statePath("memory", `${scope}.jsonl`);
const linesOf = (scope: string) => readText(fileOf(scope))?.split("\n") ?? [];
const markOf = (id: string) => `"id":"${id}"`;

export function readMemories(scope: string): Memory[] {
  return linesOf(scope).flatMap(parse);
}

/** Says whether the memory is new. */
export function addMemory(memory: Memory): Promise<boolean> {
  const file = fileOf(memory.scope);
  return locked(() => {
    const sameId = linesOf(memory.scope).filter((line) => line.includes(markOf(memory.id)));
    if (sameId.flatMap(parse).length) return false;
    const terms = ` ${termsOf(memory.text).join(" ")} `;
    if (appendRecord(file, { ...memory, terms })) return true;
    throw new UserError(`${file} is not writable`);
  });
}

export function removeMemories(scope: string, ids: string[]): Promise<void> {
  const unwanted = new Set(ids.map(markOf));
  return locked(() => {
    // A writer that was killed may have left a copy.
    for (const { name } of listFolder(statePath("memory"))) {
      if (name.endsWith(".tmp")) remove(statePath("memory", name));
    }
    if (!exists(fileOf(scope))) return;
    const kept = Deno.readTextFileSync(fileOf(scope)).split("\n")
      .filter((line) => !unwanted.has(/"id":"\w+"/.exec(line)?.[0] ?? ""));
    writePrivate(fileOf(scope), kept.join("\n"));
  });
}

/** The memories that share the most, and the rarest, of `terms`. Of equals, the newest. */
export function readCandidates(scope: string, terms: string[]): Memory[] {
  const wanted = new RegExp(` (?:${terms.join("|")})(?= )`, "g");
  const lines = linesOf(scope).reverse();
  // Lines that share the same terms score the same, so they are scored once.
  const byShared = Map.groupBy(
    lines,
    (line) => line.slice(line.lastIndexOf(TERMS_KEY)).match(wanted)?.join("") ?? "",
  );
  byShared.delete("");
  const groups = [...byShared].map(([key, group]) => ({ shared: key.trim().split(" "), group }));
  const holders = new Map<string, number>();
  for (const { shared, group } of groups) {
    for (const term of shared) holders.set(term, (holders.get(term) ?? 0) + group.length);
  }
  const worth = (term: string) => weightOf(term) * Math.log1p(lines.length / holders.get(term)!);
  const scored = groups.map(({ shared, group }) => ({
    group,
    score: shared.reduce((sum, term) => sum + worth(term), 0),
  }));
  return scored.sort((a, b) => b.score - a.score).flatMap(({ group }) => group)
    .slice(0, MAX_CANDIDATES).flatMap(parse);
}

function parse(line: string): Memory[] {
  const { id, text, scope, saved } = decodeRecord<Memory>(line) ?? {};
  return id && scope && saved && typeof text === "string" ? [{ id, text, scope, saved }] : [];
}

function locked<T>(work: () => T): Promise<T> {
  return withLock(statePath("memory", "lock"), AbortSignal.timeout(LOCK_PATIENCE_MS), work);
}
