// The README and docs/, cut into examples and prose.
import { assert } from "@std/assert";
import { escape } from "@std/regexp";
import { ROOT } from "../support/tools.ts";

const FENCE = /^```(.*)\n([^]*?)^```$/gm;
const SPAN = /`([^`]+)`/g;

function readPage(path) {
  const text = Deno.readTextFileSync(`${ROOT}/${path}`);
  const blocks = [...text.matchAll(FENCE)].map(([, kind, code]) => ({ path, kind, code }));
  const lines = text.replace(FENCE, "");
  const prose = lines.replace(/\s+/g, " ");
  const spans = [...prose.matchAll(SPAN)].map(([, code]) => ({ path, code }));
  return { path, text, blocks, lines, prose, spans };
}

const names = [...Deno.readDirSync(`${ROOT}/docs`)].map(({ name }) => `docs/${name}`).sort();
export const PAGES = ["README.md", ...names].map(readPage);
export const SPANS = PAGES.flatMap(({ spans }) => spans);
export const page = (name) => PAGES.find(({ path }) => path === name);

export function blocksOf(kind, pages = PAGES) {
  return pages.flatMap(({ blocks }) => blocks).filter((block) => block.kind === kind);
}

/** The file that an example's opening comment names, as in `// tools/changelog.ts`. */
export function fileOf({ code }) {
  return code.match(/^(?:\/\/|#) (\S+)\n/)?.[1];
}

/** The commands of an `sh` example, without their comments. */
export function commandsOf({ code }) {
  return code.trim().split("\n").map((line) => line.replace(/ +# .*/, ""));
}

/** Times may differ, and `…` stands for any text. */
export function assertShows(actual, documented) {
  const untimed = (text) => text.replace(/\d+\.\d s\b/g, "0.0 s").trim();
  const pattern = untimed(documented).split(/\n?…\n?/).map(escape).join("[^]*");
  assert(
    new RegExp(`^${pattern}$`).test(untimed(actual)),
    `The manual shows:\n${documented}\nbut gate gives:\n${actual}`,
  );
}
