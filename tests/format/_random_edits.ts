import * as fc from "fast-check";

/** Text to drop into a line or between two, with much that could reach beyond its statement. */
const SNIPPETS = [
  "const   added={a:1,'b-c':2}\n",
  "added( 1,2 )\n\n\n\n",
  "[1,2].map(x=>x)\n",
  "(added)()\n",
  "added(a){return   a}\n",
  "added=1\n",
  "'quoted-key'=1\n",
  "[computed](){}\n",
  "static\n",
  "async ",
  "export ",
  "export default 1\n",
  "import   added from 'added'\n",
  "await (added)\n",
  "'use strict'\n",
  "@decorated\n",
  "if (added)\n",
  "else {}\n",
  "// a comment\n",
  "// prettier-ignore\n",
  " // prettier-ignore",
  "/** @type {A} */\n",
  "const view = <b>bold</b>\n",
  "} function* added() {\n",
  "} class Added {\n",
  "Long".repeat(20),
  ...["/*", "*/", "`", "{", "}", "(", ";", ".", "\n", "\n\n", "  ", "é😀"],
];

export const randomEdit = fc.record({
  place: fc.noBias(fc.nat()),
  column: fc.option(fc.nat(80), { freq: 2, nil: 0 }),
  removedLines: fc.constantFrom(0, 0, 0, 0, 1, 1, 2, 5),
  snippet: fc.constantFrom("", ...SNIPPETS),
  kind: fc.constantFrom("insert", "insert", "squash", "repeat"),
});

export function applyEdit(text, { place, column, removedLines, snippet, kind }) {
  const lines = text.split(/(?<=\n)/);
  const at = place % lines.length;
  const near = lines.slice(at, at + removedLines + 1);
  if (kind === "repeat") lines.splice(at, 0, ...near);
  else if (kind === "squash") {
    lines.splice(at, near.length, ...near.map((line) => line.replace(/^ +| (?=[={(])/g, "")));
  } else if (removedLines) lines.splice(at, removedLines, snippet);
  else lines[at] = lines[at].slice(0, column) + snippet + lines[at].slice(column);
  return lines.join("");
}
