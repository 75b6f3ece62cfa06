import { parse } from "@std/jsonc";
import { basename, dirname } from "@std/path";
import type { Check } from "../model/checks.ts";
import { orUndefined } from "../system/files.ts";
import type { ChangedText } from "./changed_texts.ts";

const TOOL_FILE = new RegExp(
  "^(" + [
    /(eslint|vitest|jest|playwright)\.config\.\w+/,
    /\.(eslintrc|mocharc|oxlintrc|golangci)(\.\w+)?/,
    /\.eslintignore|\.flake8|\.pylintrc/,
    /(tsconfig[\w.-]*|biome|pyrightconfig)\.jsonc?/,
    /\.?(pytest|mypy)\.ini|\.?(ruff|clippy|pytest)\.toml/,
  ].map(({ source }) => source).join("|") + ")$",
);

/** Files that hold much else, with what picks out the part that steers a check. */
const SHARED_FILES: [RegExp, (text: string) => string][] = [
  [/^package\.json$/, (text) => jsonPart(text, ["jest", "eslintConfig", "eslintIgnore", "mocha"])],
  [/^deno\.jsonc?$/, (text) => jsonPart(text, ["lint", "test", "exclude", "compilerOptions"])],
  [/^(pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml)$/, toolSections],
  [/^vite\.config\.\w+$/, (text) => text.match(/^( *)test: *\{$[^]*?^\1\}/m)?.[0] ?? ""],
  [/^(pom\.xml|build\.gradle(\.kts)?|gradle\.properties)$/, skippingLines],
  [/^\.npmrc$/, (text) => text.match(/^ *(script-shell|ignore-scripts) *=.*/gm)?.join("\n") ?? ""],
];

const LOOSENING =
  /\b(off|false|warn|allow)\b|: *0\b|ignore|exclude|skip(?!LibCheck)|disable|deselect|passWithNoTests|noCheck|include|testMatch|testpaths|addopts|script-shell/i;

export function holdsToolSettings(path: string): boolean {
  const name = basename(path);
  return TOOL_FILE.test(name) || SHARED_FILES.some(([pattern]) => pattern.test(name));
}

export interface SettingsChange {
  path: string;
  /** It removes a line, or adds one that reads like an exemption. */
  mayLoosen: boolean;
}

/** The changes to the settings of test runners, linters and type checkers. */
export function changedSettings(checks: Check[], files: ChangedText[]): SettingsChange[] {
  const checked = new Set(checks.map(({ folder }) => folder || "."));
  return files.filter(({ path }) => holdsToolSettings(path)).flatMap((file) => {
    const { path, status } = file;
    // The settings of a package that came or went with this turn loosen nothing.
    if (status !== "modified" && !checked.has(dirname(path))) return [];
    const part = SHARED_FILES.find(([name]) => name.test(basename(path)))?.[1] ?? String;
    const [before, after] = [file.before, file.after].map((text) => linesOf(part(text)));
    const added = [...after].filter((line) => !before.has(line));
    const removes = [...before].some((line) => !after.has(line));
    if (!removes && !added.length) return [];
    const exempts = /ignore/.test(basename(path)) || added.some((line) => LOOSENING.test(line));
    return { path, mayLoosen: removes || exempts || addsToExemptions(part(file.after), added) };
  });
}

/** A new entry in a list says nothing itself: the line that opens the list does. */
function addsToExemptions(text: string, added: string[]): boolean {
  const lists = text.match(/(ignore|exclude|disable|skip)[\w-]{0,40}["']? *[=:(] *\[[^\]]*/gi) ??
    [];
  return lists.some((list) => added.some((line) => linesOf(list).has(line)));
}

/** Without what a formatter changes, and without comments. */
function linesOf(text: string): Set<string> {
  const lines = text.split("\n").map((line) =>
    line.trim().replace(/[,;]$/, "").replaceAll("'", '"')
  );
  return new Set(lines.filter((line) => /\w/.test(line) && !/^(\/\/|#|\/?\* )/.test(line)));
}

function jsonPart(text: string, keys: string[]): string {
  const whole = Object(orUndefined(() => parse(text)));
  return JSON.stringify(Object.fromEntries(keys.map((key) => [key, whole[key]])), null, 1);
}

function toolSections(text: string): string {
  const steers = /^\[+(tool[.:])?(pytest|ruff|mypy|pyright|flake8|pylint|(workspace\.)?lints)\b/;
  return text.split(/^(?=\[)/m).filter((section) => steers.test(section)).join("");
}

function skippingLines(text: string): string {
  const skips =
    /skipTests|test\.skip|<skip>|[tT]estFailureIgnore|ignoreFailures|<exclude>|enabled *= *false/;
  return text.split("\n").filter((line) => skips.test(line)).join("\n");
}
