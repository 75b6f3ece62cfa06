// The state in which a piece of shell text is followed.
import type { Command, ParsedScript, SyntaxNode } from "unbash";
import { MAX_DEPTH, MAX_EXPANDED_CHARS, MAX_REPEATS, MAX_STEPS } from "./limits.ts";
import type { Ask, Script } from "./types.ts";
import { UNKNOWN } from "./words.ts";

/** What one shell process holds. */
export interface ShellScope {
  folder?: string;
  pushedFolders: (string | undefined)[];
  /** Every variable is a list. A subshell's inherits from its parent's by prototype. */
  variables: Record<string, string[]>;
  functions: Record<string, SyntaxNode>;
  /** What the text has exported. It is replaced, never changed. */
  env: Record<string, string>;
  /** `$0` and the arguments. */
  positional: string[];
  errexit?: boolean;
  pipefail?: boolean;
}

/** What the whole text shares. */
export interface ScriptState extends Script {
  ask: Ask;
  /** Globs stay as they are written. */
  keepsGlobs?: boolean;
  /** Follows a node or a nested script, and gives what it prints. */
  follow(node: SyntaxNode | ParsedScript, frame: Frame): string;
  /** An `exit` that reports success may have been reached. */
  mayHaveExited?: boolean;
  /** What redirects have put in files so far, by path. */
  written: Map<string, string>;
  /** What `trap` has put off until the end. */
  traps: (() => unknown)[];
  steps: number;
  expandedChars: number;
  entriesRead: number;
}

export interface Frame {
  run: ScriptState;
  scope: ShellScope;
  /** The text on stdin; undefined when nothing is fed in. */
  input?: string;
  /** The name of the shell that reads the text, where that is known. */
  shell?: string;
  decidesStatus: boolean;
  isConditional?: boolean;
  typed?: Command;
  depth: number;
}

export function newScope(folder?: string, env = {}, positional = ["sh"]): ShellScope {
  const [variables, functions] = [Object.create(null), Object.create(null)];
  return { folder, pushedFolders: [], variables, functions, env, positional };
}

export function subshell(frame: Frame, changes?: Partial<Frame>): Frame {
  const { scope } = frame;
  const [variables, functions] = [Object.create(scope.variables), Object.create(scope.functions)];
  return { ...frame, scope: { ...scope, variables, functions }, ...changes };
}

/** A variable's values. Undefined when neither the text nor gate's own environment sets it. */
export function valuesIn({ variables, env, positional, folder }: ShellScope, name: string) {
  if (name === "@" || name === "*") return positional.slice(1);
  if (/^\d+$/.test(name)) return [positional[Number(name)] ?? ""];
  if (name === "PWD") return [folder ?? UNKNOWN];
  if (!/^\w+$/.test(name)) return [UNKNOWN];
  if (name in variables) return variables[name];
  const inherited = Object.hasOwn(env, name) ? env[name] : Deno.env.get(name);
  return inherited === undefined ? undefined : [inherited];
}

export function assign(frame: Frame, name: string, values: string[], exported = false): void {
  const { scope } = frame;
  if (!/^\w+$/.test(name)) return void giveUp(frame);
  scope.variables[name] = values;
  if (!exported && !Object.hasOwn(scope.env, name) && !Deno.env.has(name)) return;
  scope.env = withEnv(frame, { [name]: values[0] ?? "" });
}

export function withEnv(frame: Frame, added: Record<string, string>): Record<string, string> {
  const { env } = frame.scope;
  if (!Object.keys(added).length) return env;
  return afford(frame, 16 * Object.keys(env).length) ? { ...env, ...added } : env;
}

/** Notes that part of the text was not followed. */
export function giveUp({ run }: Frame): string {
  run.complete = false;
  return UNKNOWN;
}

/** Counts text that an expansion produces against the limit. */
export function afford({ run }: Frame, chars: number): boolean {
  if (run.expandedChars + chars > MAX_EXPANDED_CHARS) return run.complete = false;
  run.expandedChars += chars;
  return true;
}

/** Does `work` one level further in, if the limits allow. */
export function deeper(frame: Frame, work: (frame: Frame) => string): string {
  return frame.depth < MAX_DEPTH ? work({ ...frame, depth: frame.depth + 1 }) : giveUp(frame);
}

export function mayRepeat({ run }: Frame): boolean {
  return run.steps < MAX_STEPS / 2 && run.expandedChars < MAX_EXPANDED_CHARS / 2;
}

/** Follows `round` for each item, and at least once, since the real list may differ. */
export function repeat<T>(frame: Frame, items: T[], unknown: T, round: (item: T) => string) {
  let output = "";
  for (const [index, item] of (items.length ? items : [unknown]).entries()) {
    if (index && (index >= MAX_REPEATS || !mayRepeat(frame))) return output + giveUp(frame);
    frame.run.steps++;
    output = joinOutput(frame, output, round(item));
  }
  return output;
}

export function joinOutput(frame: Frame, before: string, more: string): string {
  return before + (afford(frame, before ? more.length : 0) ? more : UNKNOWN);
}
