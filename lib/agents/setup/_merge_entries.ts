import type { Node } from "jsonc-parser";
import { type Fields, fieldsOf, listOf } from "../../text/fields.ts";
import {
  appendItem,
  isHollow,
  nodeAt,
  type Path,
  removeItem,
  replaceItem,
  replaceSource,
  sourceOf,
} from "../../text/json_text.ts";
import { allHooks, type FoundHook, gateHooks, listFor, sameEntry } from "./_entries.ts";
import { parseSettings } from "./_settings_file.ts";

/** What undoing a merge needs to know, and the text no longer shows. */
export interface Receipt {
  /** The whole text of a file that held only white space, or null where there was no file. */
  blank?: string | null;
  /** By path, the source of each container that was empty. */
  hollow: Record<string, string>;
  /** The keys of the preamble that the file lacked. */
  addedKeys: string[];
  /** The file had others' hooks, which did without those keys. */
  hadHooks?: boolean;
}

/** Leaves exactly the `wanted` entries. One that is there keeps its place, as approvals need. */
export function addEntries(
  original: string | undefined,
  { wanted, preamble = {} }: { wanted: Fields; preamble?: Fields },
  earlier?: Receipt,
): { text: string; receipt: Receipt } {
  let text = original?.trim() ? original : "{}\n";
  const receipt: Receipt = earlier && gateHooks(parseSettings(text)).length ? earlier : {
    blank: text === original ? undefined : original ?? null,
    hollow: {},
    addedKeys: [],
    hadHooks: allHooks(parseSettings(text)).length > 0,
  };
  function append(path: Path, value: unknown, key?: string): void {
    const container = nodeAt(text, path);
    if (!container) {
      return append(path.slice(0, -1), key ? { [key]: value } : [value], String(path.at(-1)));
    }
    if (isHollow(text, container)) receipt.hollow[path.join("/")] = sourceOf(text, container);
    text = appendItem(text, container, value, key);
  }

  for (const [key, value] of Object.entries(preamble).filter(([key]) => !nodeAt(text, [key]))) {
    append([], value, key);
    receipt.addedKeys.push(key);
  }
  const entries = Object.entries(wanted).map(([name, entry]) => [listFor(name), entry] as const);
  const isWanted = (hook: FoundHook) => entries.some(([, entry]) => sameEntry(hook.entry, entry));
  for (const [event, entry] of entries) {
    const settings = parseSettings(text);
    const own = gateHooks(settings).filter((hook) => hook.event === event);
    if (own.some((hook) => sameEntry(hook.entry, entry))) continue;
    const stale = own.find((hook) => standsAlone(settings, hook) && !isWanted(hook));
    if (stale) text = replaceItem(text, existing(text, ["hooks", event, stale.indexes[0]]), entry);
    else append(["hooks", event], entry);
  }
  const own = gateHooks(parseSettings(text));
  const kept = entries.map(([event, entry]) =>
    own.find((hook) => hook.event === event && sameEntry(hook.entry, entry))
  );
  return { text: removeHooks(text, own.filter((hook) => !kept.includes(hook)), receipt), receipt };
}

/**
 * Removes gate's entries, and what was there only for them. Null means that the file should go.
 * With no receipt, as in a teammate's clone, that is so for a file that has nothing else to say.
 */
export function removeEntries(original: string, preamble: Fields = {}, known?: Receipt) {
  const receipt = known ?? { blank: null, hollow: {}, addedKeys: Object.keys(preamble) };
  const text = removeHooks(original, gateHooks(parseSettings(original)), receipt);
  if (!receipt.hadHooks && allHooks(parseSettings(text)).length) return text;
  const bare = receipt.addedKeys.reduce(
    (rest, key) => nodeAt(rest, [key]) ? prune(rest, [key], receipt) : rest,
    text,
  );
  return receipt.blank !== undefined && bare.trim() === "{}" ? receipt.blank : bare;
}

function removeHooks(original: string, hooks: FoundHook[], receipt: Receipt): string {
  // From the last to the first, so that the places of the others hold.
  return hooks.reduceRight((text, hook) => {
    const [index, inner] = hook.indexes;
    const within = standsAlone(parseSettings(text), hook) ? [] : ["hooks", inner];
    return prune(text, ["hooks", hook.event, index, ...within], receipt);
  }, original);
}

function prune(original: string, path: Path, receipt: Receipt): string {
  const text = removeItem(original, existing(original, path));
  const parentPath = path.slice(0, -1);
  const parent = existing(text, parentPath);
  if (!isHollow(text, parent)) return text;
  const source = receipt.hollow[parentPath.join("/")];
  if (source) return replaceSource(text, parent, source);
  return parentPath.length ? prune(text, parentPath, receipt) : replaceSource(text, parent, "{}");
}

function standsAlone(settings: Fields, { event, indexes }: FoundHook): boolean {
  const entry = listOf(fieldsOf(settings.hooks)[event])[indexes[0]];
  return listOf(fieldsOf(entry).hooks).length < 2;
}

/** For a path that was just read from the same text. */
function existing(text: string, path: Path): Node {
  return nodeAt(text, path) as Node;
}
