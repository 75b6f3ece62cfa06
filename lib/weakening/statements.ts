// Source text as statements that nest by their indentation, in any language.
import { languageOf } from "../catalog/languages/mod.ts";
import { splitSource } from "../catalog/split_source.ts";

export interface Statement {
  line: number;
  lastLine: number;
  indent: number;
  /** How many brackets are open where it starts, in a language whose blocks have them. */
  depth: number;
  /** Without comments. */
  text: string;
  /** Without comments and strings. */
  code: string;
  parent?: Statement;
  children: Statement[];
}

/** Before a `{` that opens data, where a statement goes on, and not a block of statements. */
const BEFORE_DATA = /(^|[(,=:[?$]|\b(return|import|export|type|const|let|var))\s*$/;
/** Ends the block above it, or opens one on a line of its own. */
const BRACKET_LINE = /^([)\]{}]|end\b)/;

/** A statement starts on each of the `breaks` lines, whatever is still open above it. */
export function statementsIn(path: string, source: string, breaks = new Set<number>()) {
  const views = splitSource(path, source);
  const [codeLines, textLines] = [views.code, views.codeAndStrings].map((v) => v.split("\n"));
  const hasBraces = languageOf(path)?.syntax !== "hashes";
  const statements: Statement[] = [];
  const brackets: ("block" | "data")[] = [];
  for (const [index, code] of codeLines.entries()) {
    const [line, text, last] = [index + 1, textLines[index].trim(), statements.at(-1)];
    if (!text) continue;
    const indent = textLines[index].search(/\S/);
    const goesOn = brackets.at(-1) === "data" || code[indent] === " " ||
      /^(\??\.\w|&&|\|\|)/.test(text) || /(\\|=>?|&&|\|\|)$/.test(last?.text.slice(-2) ?? "");
    if (last && goesOn && !breaks.has(line)) {
      last.lastLine = line;
      last.text += `\n${text}`;
      last.code += text.startsWith(".") ? code.trim() : ` ${code.trim()}`;
    } else {
      const parent = parentFor(indent, last);
      statements.push({
        line,
        lastLine: line,
        indent,
        depth: hasBraces ? brackets.length : 0,
        text,
        code: code.trim(),
        parent,
        children: [],
      });
      parent?.children.push(statements.at(-1)!);
    }
    for (const { 0: bracket, index: at } of code.matchAll(/[()[\]{}]/g)) {
      const before = code.slice(Math.max(0, at - 12), at);
      const opensData = before.trim() ? BEFORE_DATA.test(before) : brackets.at(-1) === "data";
      if (")]}".includes(bracket)) brackets.pop();
      else brackets.push(bracket !== "{" || opensData ? "data" : "block");
    }
  }
  return statements;
}

function parentFor(indent: number, above?: Statement): Statement | undefined {
  while (above && above.indent >= indent) above = above.parent;
  return above;
}

/** The statements that hold it, nearest first. */
export function ancestorsOf({ parent }: Statement): Statement[] {
  return parent ? [parent, ...ancestorsOf(parent)] : [];
}

/** It and all that it holds. */
export function withDescendants(statement: Statement): Statement[] {
  return [statement, ...statement.children.flatMap(withDescendants)];
}

/** The index after the last statement of the block that the one at `start` opens. */
export function endOfBlock(statements: Statement[], start: number): number {
  const { indent, depth } = statements[start];
  const isWithin = (next: Statement) =>
    next.depth > depth || next.indent > indent ||
    next.indent === indent && BRACKET_LINE.test(next.text);
  let end = start + 1;
  while (end < statements.length && isWithin(statements[end])) end++;
  return end;
}

/** Without what a formatter changes. */
export function essence(text: string): string {
  return text.replace(/[\s;,(){}]/g, "").replaceAll("'", '"');
}

export function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\d_]+/gu) ?? [];
}
