import { parse } from "@std/jsonc";
import { join, resolve } from "@std/path";
import { escape } from "@std/regexp";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import { orUndefined, readText } from "../../system/files.ts";

const MAX_EXPANSIONS = 40;
const SEPARATOR = /(&&|\|\||[;\n]|&(?!\d|>))/;
const PACKAGE_SCRIPT =
  /^(npm|pnpm|yarn|bun(?= run)|deno(?= task))(?: -s| --silent)?(?: run| run-script| task)?(?: -s| --silent)? ([\w:.-]+)(?: --(?= ))?(.*)/;
const ELSEWHERE = / (?:--workspaces?|-ws?|-r|--recursive|--filter|--prefix|--cwd)\b/;

/**
 * Writes out the package scripts, recipes and shell scripts that a command calls, as far as they
 * are plain. What it does not follow stays as it is, and so is never taken for a known tool.
 */
export function expandScript(command: string, folder: string): string {
  let left = MAX_EXPANSIONS;
  const expand = (text: string, cwd: string): string =>
    text.replaceAll("\\\n", " ").split(SEPARATOR).map((piece) => {
      const step = piece.trim().replace(/^(?:(?:cross-env|\w+=\S*) +)+/, "");
      cwd = resolve(cwd, step.match(/^\(?cd +(.+)/)?.[1] ?? ".");
      const called = left > 0 && calledBy(step, cwd);
      return called ? (left--, expand(called, cwd)) : piece;
    }).join("");
  return expand(command, folder);
}

/** The simple commands and pipelines of a script, in order. */
export function stepsOf(script: string): string[] {
  return script.split(SEPARATOR).filter((_, index) => index % 2 === 0)
    .map((step) => step.trim()).filter((step) => step && !step.startsWith("#"));
}

function calledBy(step: string, folder: string): string | undefined {
  const [, runner, name, rest] = step.match(PACKAGE_SCRIPT) ?? [];
  if (runner) return ELSEWHERE.test(rest) ? undefined : packageScript(runner, name, rest, folder);
  const [, maker, target] = step.match(/^(make|just|\$\(MAKE\))(?: -s)? ([\w.-]+)$/) ?? [];
  if (maker) return recipe(maker === "just" ? JUSTFILES : MAKEFILES, target, folder);
  const file = step.match(/^(?:(?:ba)?sh +)?([\w./-]+\.sh)(?: |$)/)?.[1];
  return file && readText(resolve(folder, file), MAX_CONFIG_BYTES);
}

function packageScript(runner: string, name: string, rest: string, folder: string) {
  type Manifest = Partial<Record<string, Record<string, string | { command?: string }>>>;
  const files = [...runner === "deno" ? ["deno.json", "deno.jsonc"] : [], "package.json"];
  const { scripts, tasks } = orUndefined(() => parse(firstText(files, folder)) as Manifest) ?? {};
  const textOf = (key: string) => {
    const script = (tasks ?? scripts)?.[key];
    return typeof script === "string" ? script : script?.command;
  };
  const main = textOf(name);
  return main &&
    [textOf(`pre${name}`), main + rest, textOf(`post${name}`)].filter(Boolean).join(" && ");
}

const MAKEFILES = ["GNUmakefile", "makefile", "Makefile"];
const JUSTFILES = ["justfile", "Justfile", ".justfile"];

function recipe(files: string[], target: string, folder: string): string | undefined {
  const rule = new RegExp(`^${escape(target)} *:(?!=)(.*)((?:\\n(?:[ \\t#].*)?)*)`, "m");
  const [, needs, body] = firstText(files, folder).replaceAll("\\\n", " ").match(rule) ?? [];
  if (needs === undefined || needs.includes("&&")) return undefined;
  const earlier = needs.split("#")[0].split(/\s+/).filter(Boolean)
    .map((need) => `${files === JUSTFILES ? "just" : "make"} ${need}`);
  const lines = body.split("\n").map((line) => line.trim().replace(/^@/, ""));
  return [...earlier, ...lines.filter((line) => line && !line.startsWith("#"))].join(" && ");
}

function firstText(files: string[], folder: string): string {
  const text = files.map((file) => readText(join(folder, file), MAX_CONFIG_BYTES)).find(Boolean);
  return text?.replaceAll("\r\n", "\n") ?? "";
}
