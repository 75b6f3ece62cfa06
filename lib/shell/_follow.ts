// Control flow. Every branch is followed, and `a && b` is taken to succeed.
import {
  type AndOr,
  type Command,
  forEachChild,
  type Pipeline,
  type Statement,
  type SyntaxNode,
  type While,
} from "unbash";
import { exists } from "../system/files.ts";
import { expandText, expandWord, followSubstitutions } from "./_expand_word.ts";
import { followCommand, withRedirects } from "./_follow_command.ts";
import { assign, type Frame, giveUp, joinOutput, repeat, subshell } from "./_frame.ts";
import { MAX_STEPS } from "./limits.ts";
import { recordsOf, UNKNOWN } from "./words.ts";

const TESTS = /^(\[|test|e?grep|rg|cmp|diff|git (ls-files|check-ignore))( |$)/;
/** The steps that looking at one node counts for, since nested loops look at it again. */
const NODE_COST = 1 / 8;
const EXISTS = /^-[def]$/;

/** Lists the commands in `node`, and gives what it prints. */
export function follow(node: SyntaxNode, frame: Frame): string {
  if (++frame.run.steps > MAX_STEPS) return giveUp(frame);
  const aside = { ...frame, decidesStatus: false };
  switch (node.type) {
    case "Script":
      if (node.errors?.length) giveUp(frame);
      return followList(node.commands, frame);
    case "CompoundList":
      return followList(node.commands, frame);
    case "AndOr":
      return followChain(node, frame);
    case "Pipeline":
      return followPipeline(node, frame);
    case "Command":
      return followCommand(node, { ...frame, typed: frame.typed ?? node });
    case "Redirected":
      return withRedirects(node.redirects, frame, (inner) => follow(node.command, inner));
    case "BraceGroup":
      return follow(node.body, frame);
    case "Subshell":
      return follow(node.body, subshell(frame));
    case "Coproc":
      return follow(node.body, subshell(aside));
    case "Function":
      frame.scope.functions[node.name.value] = node.body;
      return "";
    case "If":
      for (const { clause } of [node, ...node.elif]) follow(clause, aside);
      return followEither([node.then, ...node.elif.map(({ then }) => then), node.else], aside);
    case "Case":
      expandText(node.word, aside);
      for (const word of node.items.flatMap(({ pattern }) => pattern)) expandText(word, aside);
      return followEither([...node.items.map(({ body }) => body), undefined], aside);
    case "For":
    case "Select": {
      const items = node.wordlist?.flatMap((word) => expandWord(word, aside));
      const doubt = testsItems(node.body, node.name.value, frame.run) ? UNKNOWN : "";
      return repeat(frame, items ?? frame.scope.positional.slice(1), UNKNOWN, (item) => {
        assign(frame, node.name.value, [item + doubt]);
        return follow(node.body, aside);
      });
    }
    case "While":
      return followWhile(node, aside);
    case "ArithmeticFor":
      for (const part of [node.initialize, node.test, node.update]) if (part) follow(part, aside);
      return follow(node.body, aside) + UNKNOWN;
    default:
      return followSubstitutions(node, aside);
  }
}

function followList(statements: readonly Statement[], frame: Frame): string {
  const { scope, run } = frame;
  return statements.reduce((output, { command, background }, index) => {
    const [folder, isFirst] = [scope.folder, !run.commands.length];
    const isLast = index === statements.length - 1;
    const stopsOnFailure = !!scope.errexit && command.type !== "AndOr";
    const decidesStatus = frame.decidesStatus && !background && (isLast || stopsOnFailure);
    const printed = follow(command, { ...background ? subshell(frame) : frame, decidesStatus });
    // A failed `cd` leaves the next line where it was. Later on, the folder may have been made.
    const wentNowhere = isFirst && scope.folder !== folder && scope.folder && !exists(scope.folder);
    if (wentNowhere && run.commands.length === 1 && !scope.errexit) scope.folder = folder;
    return joinOutput(frame, output, printed);
  }, "");
}

function followChain({ commands, operators }: AndOr, frame: Frame): string {
  const lastOr = operators.lastIndexOf("||");
  return commands.reduce((output, command, index) => {
    if (operators[index - 1] === "||") {
      follow(command, subshell(frame, { decidesStatus: false, isConditional: true }));
      return output;
    }
    const decidesStatus = frame.decidesStatus && index > lastOr;
    const isConditional = frame.isConditional || index > 0 && isCondition(commands[0]);
    return joinOutput(frame, output, follow(command, { ...frame, decidesStatus, isConditional }));
  }, "");
}

function isCondition(node: SyntaxNode): boolean {
  return node.type === "TestCommand" ||
    node.type === "Command" && ["[", "test"].includes(node.name?.value ?? "");
}

function followPipeline({ commands, prefixes }: Pipeline, frame: Frame): string {
  const counts = frame.decidesStatus && !prefixes.some(({ type }) => type === "Negation");
  return commands.reduce((input: string | undefined, command, index) => {
    const decidesStatus = counts && (index === commands.length - 1 || !!frame.scope.pipefail);
    const own = commands.length > 1 ? subshell(frame) : frame;
    return follow(command, { ...own, input, decidesStatus });
  }, frame.input) ?? "";
}

/** Follows branches of which one runs. What they leave in different states becomes unknown. */
function followEither(branches: (SyntaxNode | undefined)[], frame: Frame): string {
  const { scope } = frame;
  const ends = branches.map((branch) => {
    const own = subshell(frame, { isConditional: true });
    if (branch) follow(branch, own);
    return own.scope;
  });
  scope.folder = ends.every(({ folder }) => folder === ends[0].folder) ? ends[0].folder : undefined;
  for (const name of new Set(ends.flatMap(({ variables }) => Object.keys(variables)))) {
    const values = ends[0].variables[name];
    const agreed = ends.every(({ variables }) => String(variables[name]) === String(values));
    assign(frame, name, agreed ? values : [UNKNOWN], ends.some(({ env }) => name in env));
  }
  for (const { functions } of ends) Object.assign(scope.functions, functions);
  return UNKNOWN;
}

/** `while read` goes round once for each line of its input, and any other loop once. */
function followWhile({ clause, body }: While, frame: Frame): string {
  const first = clause.commands[0]?.command;
  const reader = first?.type === "AndOr" ? first.commands[0] : first;
  if (reader?.type !== "Command" || reader.name?.value !== "read") {
    return follow(clause, frame) + follow(body, frame) + UNKNOWN;
  }
  const lines = recordsOf(frame.input ?? UNKNOWN, readsToNul(reader) ? "\0" : "\n");
  const doubt = reader.args.some(({ text }) => testsItems(body, text, frame.run)) ? UNKNOWN : "";
  return repeat(frame, lines, UNKNOWN, (line) => {
    follow(clause, { ...frame, input: line + doubt });
    return follow(body, { ...frame, input: UNKNOWN });
  });
}

function readsToNul({ args }: Command): boolean {
  return args.some(({ text }) => /^-\w*d/.test(text));
}

/**
 * Whether a loop's body tests its variable, other than for being there. Which items it then acts
 * on cannot be known, as in `for f in *; do [ -s "$f" ] || rm "$f"; done`.
 */
function testsItems(body: SyntaxNode, name: string, run: { steps: number }): boolean {
  if (!/^\w+$/.test(name)) return false;
  const mention = new RegExp(`\\$\\{?${name}\\b`);
  const alone = new RegExp(`^"?\\$\\{?${name}\\}?"?$`);
  const mentions = (node: SyntaxNode) =>
    holds(node, (inner) => inner.type === "Word" && mention.test(inner.text));

  function holds(node: SyntaxNode, matches: (node: SyntaxNode) => boolean): boolean {
    if (run.steps > MAX_STEPS / 2) return true;
    run.steps += NODE_COST;
    let found = matches(node);
    forEachChild(node, (child) => void (found ||= holds(child, matches)));
    return found;
  }
  function isTest(node: SyntaxNode): boolean {
    if (node.type === "TestUnary") {
      return !EXISTS.test(node.operator) || !alone.test(node.operand.text);
    }
    if (node.type !== "Command") return node.type === "TestBinary";
    const words = [node.name, ...node.args].map((word) => word?.type === "Word" ? word.text : "");
    return TESTS.test(words.slice(0, 2).join(" ")) &&
      !(EXISTS.test(words[1]) && alone.test(words[2]));
  }
  return holds(body, (node) => {
    if (node.type === "Case") return mentions(node.word);
    const conditions: readonly SyntaxNode[] = node.type === "If"
      ? [node, ...node.elif].map(({ clause }) => clause)
      : node.type === "AndOr"
      ? node.commands.slice(0, -1)
      : [];
    return conditions.some((condition) => holds(condition, isTest) && mentions(condition));
  });
}
