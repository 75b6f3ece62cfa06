// What `find` would print, worked out without running it.
import { basename } from "@std/path";
import { linkStatOf, listFolder } from "../system/files.ts";
import { walk, type WalkEntry } from "./walk.ts";
import { plainRegExp, wildcard } from "./wildcard.ts";
import { isKnown, pathIn, UNKNOWN } from "./words.ts";

interface Visit extends WalkEntry {
  shown: string;
  path: string;
  printed: string;
  pruned?: boolean;
}

/** A test gives undefined where it is not modelled, and the path is then left out. */
type FindTest = (visit: Visit) => boolean | undefined;

const MAX_WORDS = 200;
const SETTINGS = /^-(true|d|depth|xdev|mount|follow|noleaf|daystart)$/;
const TAKES_VALUE = /^-([acB](time|min)|[ac]?newer.*|perm|user|group|[ug]id|links|inum|printf)$/;
const BYTES: Record<string, number> = { c: 1, "": 512, k: 2 ** 10, M: 2 ** 20, G: 2 ** 30 };

export function findOutput(args: string[], folder?: string): string {
  if (args.length > MAX_WORDS) return UNKNOWN;
  const words = args.slice(args.findIndex((word, index) => index && !/^-[HLPEdsx]$/.test(word)));
  const firstTest = words.findIndex((word) => /^[-(!]/.test(word));
  const starts = args.length > 1 ? words.splice(0, firstTest < 0 ? Infinity : firstTest) : [];
  const depths = { "-mindepth": 0, "-maxdepth": Infinity };
  const extended = args.includes("-E") ||
    args.some((word) => /^(posix-)?e(xtended|grep)$/.test(word));
  const prints = words.some((word) => /^-print/.test(word));
  const tests = args.length > 1 && words.length ? words : ["-true"];
  const test = compile(prints ? tests : ["(", ...tests, ")", "-print"], depths, extended);

  let output = "";
  let isPartial = false;
  for (const start of starts.length ? starts : ["."]) {
    const top = pathIn(folder, start);
    const finished = top && walk(top, (entry) => {
      const shown = entry.below ? start.replace(/\/$/, "") + entry.below : start;
      const visit: Visit = { ...entry, shown, path: top + entry.below, printed: "" };
      if (entry.depth >= depths["-mindepth"] && test(visit) === undefined) isPartial = true;
      output += visit.printed;
      return !visit.pruned && entry.depth < depths["-maxdepth"];
    });
    if (!finished) isPartial = true;
  }
  return isPartial ? output + UNKNOWN : output;
}

function compile(words: string[], depths: Record<string, number>, extended: boolean): FindTest {
  const take = (...choices: string[]) => choices.includes(words[0]) && words.shift();

  function either(): FindTest {
    const left = both();
    return take("-o", "-or") ? joined(left, either(), false) : left;
  }
  function both(): FindTest {
    const left = single();
    take("-a", "-and");
    return !words.length || /^(-or?|\))$/.test(words[0]) ? left : joined(left, both(), true);
  }
  function single(): FindTest {
    if (take("!", "-not")) {
      const inner = single();
      return (visit) => {
        const result = inner(visit);
        return result === undefined ? result : !result;
      };
    }
    if (take("(")) {
      const inner = either();
      take(")");
      return inner;
    }
    const name = words.shift() ?? "";
    if (!Object.hasOwn(depths, name)) return primary(name, () => words.shift() ?? "", extended);
    depths[name] = Number(words.shift());
    return () => true;
  }
  return either();
}

function joined(left: FindTest, right: FindTest, goOnAfter: boolean): FindTest {
  return (visit) => {
    const result = left(visit);
    return result === goOnAfter ? right(visit) : result;
  };
}

function primary(name: string, value: () => string, extended: boolean): FindTest {
  const [, ignoreCase, subject] = name.match(/^-(i?)(name|path|wholename|regex)$/) ?? [];
  if (subject) {
    const pattern = value();
    const matcher = subject === "regex"
      ? plainRegExp(`^${extended ? `(${pattern})` : `\\(${pattern}\\)`}$`, extended, ignoreCase)
      : wildcard(pattern, ignoreCase);
    if (!isKnown(pattern)) return () => undefined;
    return ({ shown }) => matcher?.test(subject === "name" ? basename(shown) : shown);
  }
  switch (name) {
    case "-type": {
      const types = value();
      return ({ isDirectory, isSymlink }) =>
        types.includes(isDirectory ? "d" : isSymlink ? "l" : "f");
    }
    case "-empty":
      return ({ isDirectory, path }) =>
        !(isDirectory ? listFolder(path).length : linkStatOf(path)?.size);
    case "-size":
      return measured(value(), ({ size }, unit) => Math.ceil(size / BYTES[unit]));
    case "-mtime":
      return measured(value(), (stat, unit) => unit ? NaN : Math.floor(minutesOld(stat) / 1440));
    case "-mmin":
      return measured(value(), minutesOld);
    case "-prune":
      return (visit) => visit.pruned = true;
    case "-print":
    case "-print0":
      return (visit) => !!(visit.printed += visit.shown + (name === "-print" ? "\n" : "\0"));
    case "-false":
      return () => false;
    case "-regextype":
      value();
      return () => true;
  }
  if (TAKES_VALUE.test(name)) value();
  return () => SETTINGS.test(name) || undefined;
}

/** Compares a file's measure with a bound such as `+3`, `-2k` or `0`. */
function measured(bound: string, measure: (stat: Deno.FileInfo, unit: string) => number): FindTest {
  const [, sign, amount, unit] = bound.match(/^([+-]?)(\d+)(\w?)$/) ?? [];
  return ({ path }) => {
    const stat = linkStatOf(path);
    const excess = stat ? measure(stat, unit) - Number(amount) : NaN;
    return Number.isNaN(excess) ? undefined : Math.sign(excess) === (sign ? Number(`${sign}1`) : 0);
  };
}

function minutesOld({ mtime }: Deno.FileInfo): number {
  return (Date.now() - Number(mtime)) / 60_000;
}
