import { basename, dirname } from "@std/path";
import { findProject } from "../project/find_project.ts";
import { which } from "../system/which.ts";
import { parseOptions } from "../text/parse_options.ts";
import { gitCall } from "./git/git_call.ts";
import type { Invocation } from "./types.ts";
import { plainRegExp } from "./wildcard.ts";
import { isKnown, pathIn, programOf, recordsOf, UNKNOWN } from "./words.ts";

const ESCAPES: Record<string, string> = { n: "\n", t: "\t", r: "\r", 0: "\0", "\\": "\\" };
const MAX_FORMAT_CHARS = 2 ** 20;
const MAX_LINE_CHARS = 300;

/** What a command prints, where its words and its input settle that. */
export function knownOutput(call: Invocation, input = UNKNOWN): string | undefined {
  const words = call.args.slice(1);
  const program = programOf(call.args);
  if (["", ":", "true", "false", "sleep"].includes(program)) return "";
  if (program === "echo") return echo(words);
  if (program === "printf") return printf(words[0] === "--" ? words.slice(1) : words);
  if (program === "git") {
    const git = gitCall(call);
    const asksForRoot = git?.name === "rev-parse" && git.rest.join() === "--show-toplevel";
    return asksForRoot && git.folder ? `${findProject(git.folder).root}\n` : undefined;
  }

  const { given, operands, has, value } = parseOptions(words, "-n -c");
  const line = (text?: string) => isKnown(text) ? `${text}\n` : UNKNOWN;
  switch (program) {
    case "pwd":
      return line(call.folder);
    case "dirname":
      return line(operands[0] && dirname(operands[0]));
    case "basename":
      return line(operands[0] && basename(operands[0], operands[1]));
    case "realpath":
      return line(given.length ? undefined : pathIn(call.folder, operands[0]));
    case "which":
    case "command":
      return line(operands[0] && (which(operands[0]) ?? operands[0]));
    case "mktemp":
      // The real name cannot be known, but any new one outside the project behaves alike.
      return words.every((word) => word === "-d") ? "/tmp/tmp.XXXXXXXXXX\n" : undefined;
    case "tee":
      return input;
    case "cat":
      if (operands.length && operands.every((word) => word === "/dev/null")) return "";
      return words.every((word) => word === "-") ? input : undefined;
    case "tr":
      return words.join() === "\\n,\\0" ? input.replaceAll("\n", "\0") : undefined;
    case "sort":
    case "uniq":
      return words.every((word) => /^-[uz]$/.test(word)) ? input : undefined;
    case "head":
    case "tail": {
      const count = value("-n", "-c") ?? (words[0]?.match(/^-(\d+)$/)?.[1] || "10");
      if (count === "0") return "";
      if (operands.length || has("-c") || !/^\d+$/.test(count) || !isKnown(input)) return undefined;
      const lines = recordsOf(input).map(line);
      return (program === "head" ? lines.slice(0, +count) : lines.slice(-count)).join("");
    }
    case "grep":
    case "egrep":
      return grep(words, program === "egrep", input);
  }
}

function echo(words: string[]): string {
  const start = words.findIndex((word) => !/^-[neE]+$/.test(word));
  const flags = words.slice(0, start < 0 ? undefined : start).join("");
  const text = start < 0 ? "" : words.slice(start).join(" ");
  return (flags.includes("e") ? withEscapes(text) : text) + (flags.includes("n") ? "" : "\n");
}

function printf([format = "", ...values]: string[]): string | undefined {
  const slots = format.replaceAll("%%", "").match(/%./gs) ?? [];
  if (format === "-v" || slots.some((slot) => slot !== "%s")) return undefined;
  const rounds = slots.length && Math.ceil(values.length / slots.length) || 1;
  if (rounds * format.length > MAX_FORMAT_CHARS) return undefined;
  let next = 0;
  return withEscapes(format).repeat(rounds)
    .replace(/%[%s]/g, (slot) => slot === "%%" ? "%" : values[next++] ?? "");
}

function withEscapes(text: string): string {
  return text.replace(/\\(.)/g, (whole, letter) => ESCAPES[letter] ?? whole);
}

function grep(words: string[], extended: boolean, input: string): string | undefined {
  const { given, operands, has } = parseOptions(words);
  if (operands.length !== 1) return undefined;
  if (given.some(({ name }) => !/^-[viEz]$/.test(name))) return undefined;
  const matcher = plainRegExp(operands[0], extended || has("-E"), has("-i") ? "i" : "");
  const end = has("-z") ? "\0" : "\n";
  const lines = recordsOf(input, end);
  if (!matcher || lines.some(({ length }) => length > MAX_LINE_CHARS)) return undefined;
  const kept = lines.filter((line) => !isKnown(line) || matcher.test(line) !== has("-v"));
  return kept.map((line) => line + end).join("");
}
