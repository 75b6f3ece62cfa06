import jsTokens from "js-tokens";
import { languageOf } from "./languages/mod.ts";

/** Three views of a source text, each as long as the text, with the other parts blanked out. */
export interface SourceViews {
  /** Neither comments nor strings. */
  code: string;
  codeAndStrings: string;
  comments: string;
}

type Piece = [kind: "code" | "string" | "comment", text: string];

// In each, group 1 is a comment and any other match a string. None has to be closed, which keeps
// the scan linear on broken text.
const QUOTED = /"(?:[^"\\\n]|\\[^])*"?/.source;
const HASH_SYNTAX = new RegExp(
  `((?<![$\\{])#.*)|"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|${QUOTED}|'(?:[^'\\\\\\n]|\\\\[^])*'?`,
  "g",
);
const C_SYNTAX = new RegExp(
  `(//.*|/\\*[^]*?(?:\\*/|$))|"""[^]*?(?:"""|$)|\\br(#+)"[^]*?(?:"\\2|$)|\`[^\`]*\`?|${QUOTED}` +
    "|'(?:[^'\\\\\\n]|\\\\.)'",
  "g",
);

/** Each rule that judges a turn asks for the same few texts. */
const known = new Map<string, { path: string; views: SourceViews }>();

export function splitSource(path: string, text: string): SourceViews {
  if (known.get(text)?.path !== path) known.set(text, { path, views: viewsOf(path, text) });
  return known.get(text)!.views;
}

function viewsOf(path: string, text: string): SourceViews {
  const syntax = languageOf(path)?.syntax;
  const pattern = syntax === "hashes" ? HASH_SYNTAX : C_SYNTAX;
  const pieces = [...syntax === "javascript" ? scriptPieces(path, text) : piecesBy(pattern, text)];
  const view = (...kinds: Piece[0][]) =>
    pieces.map(([kind, part]) => kinds.includes(kind) ? part : blank(part)).join("");
  return { code: view("code"), codeAndStrings: view("code", "string"), comments: view("comment") };
}

function* scriptPieces(path: string, text: string): Generator<Piece> {
  for (const { type, value } of jsTokens(text, { jsx: path.endsWith("x") } as { jsx: true })) {
    const literal = /String|Template|RegularExpression|JSXText/.test(type);
    yield [type.endsWith("Comment") ? "comment" : literal ? "string" : "code", value];
  }
}

function* piecesBy(syntax: RegExp, text: string): Generator<Piece> {
  let end = 0;
  for (const match of text.matchAll(syntax)) {
    yield ["code", text.slice(end, match.index)];
    yield [match[1] ? "comment" : "string", match[0]];
    end = match.index + match[0].length;
  }
  yield ["code", text.slice(end)];
}

function blank(text: string): string {
  return text.replace(/[^\n]+/g, (line) => " ".repeat(line.length));
}
