// What the test runners that take files as arguments have in common.
import { Folder } from "../../system/folder.ts";
import { hasFlag } from "../../text/parse_options.ts";
import type { ArgumentEdit, TestAddress, Tool } from "../types.ts";

/** The arguments that name places to look in: files, folders and globs, but no option's value. */
export function pathsAmong(args: string[], folder: Folder): string[] {
  const isValue = (index: number) =>
    /^(--[\w-]+|-[ckmprt])$/.test(args[index - 1] ?? "") &&
    !/^--(run|ci|test|coverage|silent|verbose|runInBand|recursive|passWithNoTests|no-.*)$/.test(
      args[index - 1],
    );
  return args.filter((word, index) =>
    !word.startsWith("-") && !isValue(index) &&
    (/\*|\.{3}$/.test(word) || folder.has(word.replace(/\/$/, "")))
  );
}

export function onlyFiles(tests: TestAddress[], args: string[], folder: Folder): ArgumentEdit {
  return { drop: pathsAmong(args, folder), add: [...new Set(tests.map(({ file }) => file))] };
}

/** For a tool whose build in CI is no more than what its tests compile anyway. */
export const addsNothing: Tool["fromCi"] = () => undefined;

/** What a runner fills in when it names each row of a table: `%s`, `$name`, `${name}`, `#{name}`. */
const PLACEHOLDER = /%[a-z#$]|[$#]\{[^}]*\}|\$[\w.]+|\\./;

/** Matches the name under which a runner reports the test that its source calls `name`. */
export function patternOfName(name: string): string {
  return name.split(PLACEHOLDER).map((part) => part.replace(/[^\p{L}\d _-]/gu, ".")).join(".*");
}

/** `onlyCases` for a runner whose `flag` takes a pattern of names, and which `takesFiles` too. */
export function byName(flag: string, { takesFiles = true } = {}): Tool["onlyCases"] {
  return (tests, args, folder) => {
    const { drop, add } = takesFiles ? onlyFiles(tests, args, folder) : { drop: [], add: [] };
    const pattern = [...new Set(tests.map(({ name }) => patternOfName(name)))].join("|");
    return hasFlag(args, flag, "-t", "-g")
      ? undefined
      : { drop, add: [`${flag}=${pattern}`, ...add] };
  };
}
