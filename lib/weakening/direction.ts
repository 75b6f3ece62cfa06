// Which way a changed setting or command line points.
import {
  EXEMPTING,
  LEVELS,
  MAXIMUM,
  MINIMUM,
  NARROWING_FLAG,
  SELECTING,
  STRICT_FLAG,
  SWITCH,
} from "../catalog/strictness.ts";
import type { SettingEntry } from "../text/setting_entries.ts";

/** The values that one key lost and gained. */
export interface SettingChange {
  keys: string[];
  gone: string[];
  came: string[];
  /** It has other values too, before and after. */
  keepsSome: boolean;
}

/** From the loosest. `lowered` is a threshold or a switch, and `exempts` a new exception. */
const DIRECTIONS = ["lowered", "exempts", "unknown", "stricter"] as const;
export type Direction = typeof DIRECTIONS[number];

export function changesBetweenEntries(before: SettingEntry[], after: SettingEntry[]) {
  const [old, present] = [before, after].map((entries) =>
    Map.groupBy(entries, ({ keys }) => keys.join("\0"))
  );
  return [...new Map([...old, ...present])].flatMap(([id, [{ keys }]]): SettingChange | [] => {
    const [was, now] = [old, present].map((all) => all.get(id)?.map(({ value }) => value) ?? []);
    const gone = was.filter((value) => !now.includes(value));
    const came = now.filter((value) => !was.includes(value));
    return gone.length || came.length
      ? { keys, gone, came, keepsSome: was.length > gone.length }
      : [];
  });
}

/** The lines of a file such as an ignore list have no key, and go by its name. */
export function directionOf(change: SettingChange, fileName = ""): Direction {
  const { gone, came, keepsSome } = change;
  const keys = change.keys.length ? change.keys : [fileName];
  const [path, key, values] = [keys.join("."), keys.at(-1)!, [...gone, ...came]];
  const [from, to] = [gone, came].map(([value]) => parseFloat(value));
  if (from >= 0 || to >= 0) {
    if (MINIMUM.test(path)) return to < from || !came.length ? "lowered" : "stricter";
    if (MAXIMUM.test(path)) return to > from || !came.length ? "lowered" : "stricter";
  }
  if (key.endsWith("opts") || values.some((value) => value.startsWith("--"))) {
    const [was, now] = [gone, came].map((all) => all.join(" ").split(/\s+/));
    return directionOfArguments(was, now);
  }

  const [old, present] = [gone, came].map((all) => all.map(levelOf).find((level) => level >= 0));
  const isBoolean = values.every((value) => /^(true|false)$/i.test(value));
  if (isBoolean && EXEMPTING.test(key)) return present ? "lowered" : "stricter";
  if (isBoolean && key.startsWith("allow")) return present ? "exempts" : "stricter";
  if (EXEMPTING.test(path)) return came.length ? "exempts" : "stricter";
  const isLevel = isBoolean ? SWITCH.test(path) : /rules/.test(path) || !/\d/.test(values.join());
  if (isLevel && old !== undefined && present !== undefined) {
    return present < old ? "lowered" : "stricter";
  }
  if (isLevel && (old ?? present) !== undefined) {
    return present === 0 || old! > 0 ? "exempts" : "stricter";
  }
  if (!SELECTING.test(key)) return "unknown";
  return !came.length ? "exempts" : keepsSome && !gone.length ? "stricter" : "unknown";
}

/** The same for a tool's command line, by the loosest of its changes. */
export function directionOfArguments(was: string[], now: string[]): Direction {
  const directions = changesBetweenEntries(flagsIn(was), flagsIn(now)).map((change): Direction => {
    const { keys: [flag], gone, came } = change;
    if (STRICT_FLAG.test(flag)) return came.length < gone.length ? "lowered" : "stricter";
    if (NARROWING_FLAG.test(flag)) return came.length ? "exempts" : "stricter";
    const isKnown = [MINIMUM, MAXIMUM, EXEMPTING].some((pattern) => pattern.test(flag));
    return isKnown ? directionOf(change) : "unknown";
  });
  return DIRECTIONS.find((one) => directions.includes(one)) ?? "stricter";
}

/** Each word under the flag before it, and a flag that has no word as "true". */
function flagsIn(args: string[]): SettingEntry[] {
  const words = args.flatMap((word) => word[0] === "-" ? word.split(/=(.*)/, 2) : word || []);
  let flag = "";
  return words.flatMap((word, at) => {
    if (word[0] !== "-") return { keys: [flag], value: word };
    flag = word;
    return (words[at + 1] ?? "-")[0] === "-" ? { keys: [flag], value: "true" } : [];
  });
}

function levelOf(value: string): number {
  return LEVELS.findIndex((words) => words.includes(value.toLowerCase()));
}
