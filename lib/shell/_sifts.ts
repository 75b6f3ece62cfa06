import { forEachChild, type SyntaxNode } from "unbash";
import { MAX_STEPS } from "./limits.ts";

const TESTS = /^(\[|test|e?grep|rg|cmp|diff|git (ls-files|check-ignore))( |$)/;
/** In steps. Nested loops look at the same nodes again. */
const NODE_COST = 1 / 8;
const EXISTS = /^-[def]$/;

/**
 * Whether a loop's body tests its variable, other than for being there. Which items it then acts
 * on cannot be known, as in `for f in *; do [ -s "$f" ] || rm "$f"; done`.
 */
export function sifts(body: SyntaxNode, name: string, run: { steps: number }): boolean {
  if (!/^\w+$/.test(name)) return false;
  const [mention, alone] = [
    new RegExp(`\\$\\{?${name}\\b`),
    new RegExp(`^"?\\$\\{?${name}\\}?"?$`),
  ];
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
