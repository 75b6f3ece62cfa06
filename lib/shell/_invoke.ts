// A command whose words are expanded. One that runs other commands is replaced by them.
import { dirname } from "@std/path";
import { parse } from "unbash";
import { findProject } from "../project/find_project.ts";
import { lookUp } from "../text/fields.ts";
import { parseOptions } from "../text/parse_options.ts";
import { shellQuote } from "../text/shell_quote.ts";
import { BUILTINS, set } from "./_builtins.ts";
import {
  afford,
  deeper,
  type Frame,
  giveUp,
  mayRepeat,
  newScope,
  repeat,
  subshell,
} from "./_frame.ts";
import { knownOutput } from "./_known_output.ts";
import { fromPowerShell } from "./_powershell.ts";
import { unwrap, wrapperWrites } from "./_unwrap.ts";
import { GIT_SUBCOMMANDS, type GitCall, gitCall } from "./git/git_call.ts";
import type { Invocation, SimpleCommand } from "./types.ts";
import { isKnown, isSystemProgram, pathIn, programOf, recordsOf, UNKNOWN } from "./words.ts";

/** Gives what the command prints, or undefined when it turns out to run no other. */
type Runner = (call: Invocation, frame: Frame) => string | undefined;

interface FindAction {
  /** A `find` that only prints, with `-print0`, the paths that reach this action. */
  search: string[];
  /** The command to run, with `{}` for the path. */
  command: string[];
  /** One run takes all the paths. */
  together: boolean;
  inOwnFolder: boolean;
}

const MAX_FIND_ACTIONS = 8;

const RUNNERS: Record<string, Runner> = {
  ...Object.fromEntries(
    ["sh", "bash", "dash", "zsh", "ksh", "ash", "fish"].map((name) => [name, shell]),
  ),
  pwsh: powerShell,
  powershell: powerShell,
  eval: ({ args }, frame) => followText(args.slice(1).join(" "), frame),
  trap({ args }, frame) {
    const later = () => followText(args[1], subshell(frame, { decidesStatus: false }));
    if (args.length > 2) frame.run.traps.push(later);
    return "";
  },
  watch(call, frame) {
    const { operands } = parseOptions(call.args.slice(1), "-n --interval", true);
    return shell({ ...call, args: ["sh", "-c", operands.join(" ")] }, frame);
  },
  xargs,
  find,
  git,
};

/** Follows a text. In bash, the lines before one that is never finished still run. */
export function followText(text: string, frame: Frame): string {
  if (!mayRepeat(frame) || !afford(frame, text.length)) return giveUp(frame);
  if (!isKnown(text)) giveUp(frame);
  const script = parse(text);
  const [error] = script.errors ?? [];
  if (!error) return frame.run.follow(script, frame);
  const unsure = { ...frame, decidesStatus: false };
  const isBash = /^((ba|da|a)?sh)?$/.test(frame.shell ?? "");
  const isUnfinished = isBash && error.pos >= text.trimEnd().length;
  if (!isUnfinished && !error.message.startsWith("unterminated")) return followPieces(text, unsure);
  const commands = script.commands.filter(({ end }) =>
    end <= text.lastIndexOf("\n", error.pos - 1)
  );
  return frame.run.follow({ ...script, commands }, unsure);
}

/**
 * What bash cannot parse may run in zsh or fish, as `ls *.js(.); git push` does. So each piece
 * between two syntax errors is followed, without the braces that zsh is lax about.
 */
function followPieces(text: string, frame: Frame): string {
  let rest = text.replace(/(?<=^|\s)[{}](?=[\s;]|$)/g, "\n");
  while (rest.trim() && mayRepeat(frame) && afford(frame, rest.length)) {
    const { pos = rest.length, message = "" } = parse(rest).errors?.[0] ?? {};
    if (message.startsWith("unterminated")) break;
    // Where it missed a `do` or a `then`, the parser has read the word that stands in its place.
    const isPast = /^expected '(do|then)'/.test(message);
    const at = isPast ? pos - rest.slice(0, pos).split(/\W/).at(-1)!.length : pos;
    // A word with a glob qualifier may match fewer files than it seems to.
    const doubt = /^\S\((?![ND]+\))/.test(rest.slice(at - 1, at + 4)) ? UNKNOWN : "";
    frame.run.follow(parse(rest.slice(0, at) + doubt), frame);
    rest = rest.slice(at).replace(at ? /^[;&|()<>]/ : /^(\w+|[^])/, "");
  }
  return giveUp(frame);
}

export function invoke(call: Invocation, frame: Frame): string {
  const { args } = call;
  afford(frame, args.length * 8);
  const inner = unwrap(call);
  const runner: Runner | undefined = inner
    ? (_, frame) => invoke(inner, frame)
    : lookUp(RUNNERS, programOf(args));
  if (runner && (!isSystemProgram(args[0]) || wrapperWrites(args))) giveUp(frame);
  return deeper(frame, (frame) => runner?.(call, frame) ?? runProgram(call, frame));
}

export function record(call: Invocation, frame: Frame): SimpleCommand {
  const { run, input, decidesStatus, isConditional, typed } = frame;
  const command = { ...call, input, redirects: [], decidesStatus, isConditional, typed };
  if (run.mayHaveExited) command.decidesStatus = false;
  run.commands.push(command);
  return command;
}

export function outputOf(call: Invocation, frame: Frame): string {
  const { run, input } = frame;
  const { args, folder } = call;
  const file = args[0] === "cat" && args.length === 2 && pathIn(folder, args[1]) || "";
  const output = run.written.get(file) ?? knownOutput(call, input) ?? run.ask(call, run.commands);
  return afford(frame, output.length) ? output : UNKNOWN;
}

function runProgram(call: Invocation, frame: Frame): string {
  const builtin = lookUp(BUILTINS, call.args[0]);
  const output = builtin ? "" : outputOf(call, frame);
  record(call, frame);
  builtin?.(call.args.slice(1), frame);
  return output;
}

function shell({ args, folder, env }: Invocation, frame: Frame): string | undefined {
  const { operands, has } = parseOptions(args.slice(1), "-o -O --rcfile --init-file", true);
  const fromStdin = !operands.length || operands[0] === "-" || has("-s");
  const text = has("-c") ? operands[0] : fromStdin ? frame.input : undefined;
  if (text === undefined || has("-n")) return undefined;
  const positional = has("-c") ? operands.slice(1) : ["sh", ...operands];
  const input = has("-c") ? frame.input : undefined;
  const inner = {
    ...frame,
    input,
    shell: programOf(args),
    scope: newScope(folder, env, positional),
  };
  set(args.slice(1, args.length - operands.length).filter((word) => word !== "--"), inner);
  return followText(text, inner);
}

function powerShell({ args, folder, env }: Invocation, frame: Frame): string | undefined {
  const start = args.findIndex((word) => /^-c(ommand)?$/i.test(word)) + 1;
  if (!start) return undefined;
  // Most cmdlets are not modelled, so what the text does is never known in full.
  giveUp(frame);
  const inner = { ...frame, shell: "pwsh", decidesStatus: false, scope: newScope(folder, env) };
  return followText(fromPowerShell(args.slice(start).join(" ")), inner);
}

const XARGS_VALUED = "-a --arg-file -d --delimiter -E -I -J -L -n --max-args -P --max-procs -s -i?";

function xargs(call: Invocation, frame: Frame): string {
  const { operands, has, value } = parseOptions(call.args.slice(1), XARGS_VALUED, true);
  const command = operands.length ? operands : ["echo"];
  const mark = value("-I", "-J", "-i", "--replace") || (has("-i", "--replace") ? "{}" : undefined);
  const input = has("-a", "--arg-file") ? UNKNOWN : frame.input ?? "";
  const delimiter = value("-d", "--delimiter")?.replace("\\n", "\n");
  const separator = has("-0", "--null") ? "\0" : delimiter ?? (mark && "\n");
  const items = separator ? recordsOf(input, separator) : input.match(/\S+/g) ?? [];
  const size = mark ? 1 : Number(value("-n", "--max-args")) || Infinity;
  const batches = Object.values(Object.groupBy(items, (_, index) => Math.floor(index / size)));
  const inner = subshell(frame, { input: undefined, decidesStatus: false });
  return repeat(frame, batches, mark ? [UNKNOWN] : [], (batch = []) => {
    const args = mark ? filledIn(command, mark, batch[0], frame) : [...command, ...batch];
    return invoke({ ...call, args }, inner);
  });
}

function find(call: Invocation, frame: Frame): string | undefined {
  const actions = findActions(call.args);
  if (!actions.length) return undefined;
  const inner = subshell(frame, { input: undefined, decidesStatus: false });
  let output = "";
  for (const { search, command, together, inOwnFolder } of actions) {
    const found = recordsOf(frame.run.ask({ ...call, args: search }, frame.run.commands), "\0");
    record({ ...call, args: search }, inner);
    if (together && !inOwnFolder) {
      const args = command.flatMap((word) => word === "{}" ? found : word);
      output += invoke({ ...call, args }, inner);
      continue;
    }
    output += repeat(frame, found, UNKNOWN, (match) => {
      const path = pathIn(call.folder, match);
      const args = filledIn(command, "{}", inOwnFolder ? path ?? UNKNOWN : match, frame);
      const folder = inOwnFolder ? path && dirname(path) : call.folder;
      return invoke({ ...call, args, folder }, inner);
    });
  }
  return output + UNKNOWN;
}

function filledIn(command: string[], mark: string, item: string, frame: Frame): string[] {
  return command.map((word) => {
    const pieces = word.split(mark);
    return afford(frame, word.length + pieces.length * item.length) ? pieces.join(item) : UNKNOWN;
  });
}

/** Expands an alias, and the patterns of `git rm`, which git matches itself. */
function git(call: Invocation, frame: Frame): string | undefined {
  const parsed = gitCall(call);
  if (!parsed || !isKnown(parsed.name)) return undefined;
  const { name, rest, prefix } = parsed;
  const ask = (...args: string[]) =>
    frame.run.ask({ ...call, args: [...prefix, ...args] }, frame.run.commands);
  if (!GIT_SUBCOMMANDS.has(name)) return alias(ask("config", `alias.${name}`), parsed, call, frame);
  if (name !== "rm") return undefined;
  const { given, operands } = parseOptions(rest);
  if (!operands.some((word) => /^:|[*?[]/.test(word))) return undefined;
  const files = recordsOf(ask("ls-files", "-z", "--", ...operands), "\0");
  const args = [...prefix, name, ...given.map(({ name }) => name), "--", ...files];
  return runProgram({ ...call, args }, frame);
}

function alias(text: string, git: GitCall, call: Invocation, frame: Frame): string | undefined {
  if (!isKnown(text) || !text.trim()) return undefined;
  const external = text.startsWith("!");
  const start = external ? text.slice(1) : `${git.prefix.map(shellQuote).join(" ")} ${text}`;
  const folder = external ? git.folder && findProject(git.folder).root : call.folder;
  const scope = newScope(folder, call.env, ["git", ...git.rest]);
  return followText(git.rest.length ? `${start.trimEnd()} "$@"` : start, { ...frame, scope });
}

/** The commands that a `find` runs. `-delete` counts as `rm -d`. */
function findActions(args: string[]): FindAction[] {
  const kept: string[] = [];
  const actions: (Omit<FindAction, "search"> & { at: number })[] = [];
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    const at = kept.length;
    if (word === "-delete") {
      actions.push({ at, command: ["rm", "-d", "--", "{}"], together: true, inOwnFolder: false });
      kept.push("-true");
    } else if (/^-(exec|ok)(dir)?$/.test(word)) {
      const start = index + 1;
      while (index < args.length && !endsCommand(args, index)) index++;
      const [command, together] = [args.slice(start, index), args[index] === "+"];
      actions.push({ at, command, together, inOwnFolder: word.endsWith("dir") });
      // What follows a command that is used as a test depends on its outcome.
      kept.push(/^(grep|rg|test|\[)$/.test(command[0]) ? "-unknown" : "-true");
    } else kept.push(/^-(print0?|ls)$/.test(word) ? "-true" : word);
  }
  const searches = actions.slice(0, MAX_FIND_ACTIONS).map(({ at }) => kept.with(at, "-print0"));
  return actions.map((action, index) => ({
    ...action,
    search: searches[index] ?? ["find", "-unknown"],
  }));
}

function endsCommand(args: string[], index: number): boolean {
  return args[index] === ";" || args[index] === "+" && args[index - 1] === "{}";
}
