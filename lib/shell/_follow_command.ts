// One simple command as it is written: its assignments, words and redirects.
import type { Assignment, Command, Redirection, Word } from "unbash";
import { expandQuoted, expandText, expandWord, substitute } from "./_expand_word.ts";
import {
  afford,
  assign,
  deeper,
  type Frame,
  giveUp,
  mayRepeat,
  valuesIn,
  withEnv,
} from "./_frame.ts";
import { invoke, outputOf, record } from "./_invoke.ts";
import type { SimpleCommand } from "./types.ts";
import { pathIn, UNKNOWN, wordSet } from "./words.ts";

const NOT_A_FILE = /^\/dev\/(null|stdout|stderr|tty|fd\/\d+)$/;
const FILTERS = wordSet("awk cat cut grep head jq sed sort tail tr uniq");

export function followCommand(node: Command, frame: Frame): string {
  const assignments = node.prefix.filter((item) => item.type === "Assignment");
  if (!node.name) {
    for (const assignment of assignments) applyAssignment(assignment, frame);
    return withRedirects(node.redirects, frame, () => "");
  }
  const args = [node.name, ...node.args].flatMap((word) => {
    if (word.type === "Word") return expandWord(word, frame);
    applyAssignment(word, frame);
    return word.name;
  });
  const added = assignments.map((item) => [item.name, assignedValues(item, frame)[0] ?? ""]);
  const env = withEnv(frame, Object.fromEntries(added));
  return withRedirects(node.redirects, frame, (inner) => {
    const body = inner.scope.functions[args[0]];
    if (!body) return invoke({ args, env, folder: inner.scope.folder }, inner);
    if (!mayRepeat(inner)) return giveUp(inner);
    const { scope } = inner;
    const outer = { positional: scope.positional, env: scope.env };
    Object.assign(scope, { positional: args, env });
    const output = deeper(inner, (called) => inner.run.follow(body, called));
    Object.assign(scope, scope.env === env ? outer : { positional: outer.positional });
    return output;
  });
}

/** Follows `body` with its input redirected, and notes the files that its output goes to. */
export function withRedirects(
  redirections: readonly Redirection[],
  frame: Frame,
  body: (frame: Frame) => string,
): string {
  if (!redirections.length) return body(frame);
  const { run, scope: { folder, env } } = frame;
  let { input } = frame;
  let inputFile: string | undefined;
  const targets: { path?: string; append: boolean; isStdout: boolean }[] = [];
  for (const redirection of redirections) {
    if (redirection.type === "HereDoc") {
      const { parts, text } = redirection.body;
      input = parts ? expandQuoted(parts, frame) : text;
      if (redirection.operator === "<<-") input = input.replace(/^\t+/gm, "");
      continue;
    }
    const { operator, target, descriptor } = redirection;
    if (!target) giveUp(frame);
    else if (operator === "<<<") input = `${expandText(target, frame)}\n`;
    else if (operator === "<") [input, inputFile] = readFrom(target, frame);
    else {
      const [word] = expandWord(target, frame);
      if (operator.endsWith("&") && /^(\d+-?|-)$/.test(word)) continue;
      const isStdout = !descriptor ||
        descriptor.type === "FileDescriptor" && descriptor.value === 1;
      targets.push({ path: pathIn(folder, word), append: /(>>|<>)$/.test(operator), isStdout });
    }
  }

  const first = run.commands.length;
  const output = body({ ...frame, input });
  const only = run.commands.length === first + 1 ? run.commands[first] : undefined;
  const stdout = targets.findLast(({ isStdout }) => isStdout);
  const written = targets.filter(({ path }) => !NOT_A_FILE.test(path ?? "")).map((target) => {
    const { path, append } = target;
    const lost = !append && only && readsOwnOutput(only, path, inputFile);
    return { path, append, content: lost ? "" : target === stdout ? output : output && UNKNOWN };
  });
  if (written.length) (only ?? record({ args: [], folder, env }, frame)).redirects.push(...written);
  for (const { path, append, content } of written) {
    if (path) run.written.set(path, append ? UNKNOWN : content);
  }
  return stdout ? "" : output;
}

/** `sed … a > a` finds the file already emptied. */
function readsOwnOutput({ args, folder }: SimpleCommand, path?: string, inputFile?: string) {
  return path && FILTERS.has(args[0]) &&
    (inputFile === path || args.length > 1 && pathIn(folder, args.at(-1)) === path);
}

function readFrom(target: Word, frame: Frame): [text: string, path?: string] {
  const [part] = target.parts ?? [];
  if (part?.type === "ProcessSubstitution") return [substitute(part.script, frame)];
  const { folder, env } = frame.scope;
  const [word = UNKNOWN] = expandWord(target, frame);
  return [outputOf({ args: ["cat", word], folder, env }, frame), pathIn(folder, word)];
}

function applyAssignment(assignment: Assignment, frame: Frame): void {
  assign(frame, assignment.name, assignedValues(assignment, frame));
}

function assignedValues({ name, value, append, index }: Assignment, frame: Frame): string[] {
  const before = append && valuesIn(frame.scope, name) || [];
  if (value.type === "ArrayValue") {
    const added = value.elements.flatMap((word) => expandWord(word, frame));
    return afford(frame, before.length) ? [...before, ...added] : [UNKNOWN];
  }
  const text = (before[0] ?? "") + expandText(value, frame);
  if (index) expandText(index, frame);
  return [index ? UNKNOWN : text];
}
