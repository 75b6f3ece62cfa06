// What each top-level statement of a Python file defines and uses.
import type { Statement } from "../types.ts";

export const FROM_IMPORT = /^[ \t]*from +([\w.]+) +import +(\([^)]*\)|(?:.*\\\n)*.*)/gm;
export const PLAIN_IMPORT = /^[ \t]*import +([\w., ]+)/gm;
/** As in `"app.urls"` and `patch("app.mail.send")`. */
export const QUOTED_MODULE = /(?<=["'])[a-z_]\w*(?:\.\w+)+(?=["':])/g;

const STRING_OR_COMMENT = /"""[^]*?"""|'''[^]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|#.*/g;
/** A long string that stands alone on its line, once that is one line. */
const DOCSTRING = /^[ \t]*r?(""".*"""|'''.*''')[ \t]*$/gm;
/** A line at the margin begins a statement, unless it closes or continues one. */
const STATEMENT_START = /\n(?=[A-Za-z_@])(?!(?:else|elif|except|finally)\b)/;
const DEFINITION = /^[ \t]*(?:async +)?(?:def|class) +(\w+)/gm;
/** Of `a = …`, `a, b = …`, `a: int`, `a.b = …`, `a[b] = …` and `a.b(…)`, the first names. */
const TARGETS = /^[ \t]*(\w+(?: *, *\w+)*) *(?:[-+|]?=(?!=)|: *\S|[.[])/gm;
const CHAIN = /(?<![\w.])[A-Za-z_]\w*(?:\.\w+)*/g;

interface Scope {
  /** The names that the file defines or takes from others, and those of modules that it imports. */
  own: Set<string>;
  taken: Set<string>;
  modules: Set<string>;
}

export function statementsIn(source: string): Statement[] {
  const code = source.replaceAll("\r", "").replace(
    STRING_OR_COMMENT,
    (text) => text.startsWith("#") ? "" : text.replaceAll("\n", "\\n"),
  );
  const texts = withDecorators(code.split(STATEMENT_START)).map((text) => text.trim());
  const scope: Scope = {
    own: new Set(texts.flatMap(definedBy)),
    taken: new Set(importsIn(code).map(({ local }) => local)),
    modules: new Set([...code.matchAll(PLAIN_IMPORT)].flatMap(([, list]) => wordsIn(list))),
  };
  return texts.flatMap((text) => statementsOf(text, scope));
}

function withDecorators(texts: string[]): string[] {
  const joined: string[] = [];
  for (const text of texts) {
    const isAwaited = joined.at(-1)?.startsWith("@") && joined.at(-1)!.search(DEFINITION) < 0;
    joined.push(isAwaited ? `${joined.pop()}\n${text}` : text);
  }
  return joined;
}

function statementsOf(text: string, scope: Scope): Statement[] {
  const code = text.replace(DOCSTRING, "").trim();
  if (!code || code.startsWith("if __name__")) return [];
  if (code.startsWith("__all__")) {
    return wordsIn(code).slice(1).map((name) => passing(`__all__ ${name}`, name, name));
  }
  if (code.startsWith("import ")) return [{ text, defines: [], uses: new Set(), role: "imports" }];
  if (code.startsWith("from ")) {
    return importsIn(code).map(({ from, name, local }) =>
      name === "*"
        ? { text, defines: [], uses: new Set(), role: "imports all" }
        : passing(`${from} ${name} ${local}`, name, local)
    );
  }
  // A decorator such as `@app.route` hands the definition to `app`.
  const holders = code.match(/(?<=^@)\w+(?=\.)/gm) ?? [];
  const defines = [...definedBy(code), ...holders.filter((name) => scope.own.has(name))];
  const isForeign = (name: string) => scope.taken.has(name);
  const isChange = /^\w+ *[.[]/.test(code);
  const acts = !defines.length || holders.some(isForeign) ||
    isChange && defines.some((name) => isForeign(name) || scope.modules.has(name));
  return [{ text, defines, uses: usedBy(code, scope), role: acts ? "acts" : undefined }];
}

function passing(text: string, name: string, local: string): Statement {
  return { text, defines: [local], uses: new Set([name]), role: "imports" };
}

/** A block such as `try:` defines all that is in it, and a function only itself. */
function definedBy(text: string): string[] {
  const definitions = [...text.matchAll(DEFINITION)].map(([, name]) => name);
  if (/^(@|(async|def|class) )/.test(text)) return definitions.slice(0, 1);
  const targets = [...text.matchAll(TARGETS)].map(([, list]) => list);
  if (!/^(if|try|with|for|while)\b/.test(text)) {
    return text.search(TARGETS) === 0 ? wordsIn(targets[0]) : [];
  }
  const modules = [...text.matchAll(PLAIN_IMPORT)].map(([, list]) => list);
  return [
    ...definitions,
    ...[...targets, ...modules].flatMap(wordsIn),
    ...importsIn(text).map(({ local }) => local),
  ];
}

/** A name that the file neither defines nor imports is a local one, and so are its attributes. */
function usedBy(code: string, { own, taken, modules }: Scope): Set<string> {
  const chains = (code.match(CHAIN) ?? []).map((chain) => chain.split("."));
  return new Set([
    ...chains.flatMap((chain) => {
      if (taken.has(chain[0]) || modules.has(chain[0]) || taken.has("*")) return chain;
      return own.has(chain[0]) ? chain[0] : [];
    }),
    ...importsIn(code).map(({ name }) => name),
    ...(code.match(QUOTED_MODULE) ?? []).flatMap(wordsIn),
  ]);
}

function importsIn(code: string) {
  return [...code.matchAll(FROM_IMPORT)].flatMap(([, from, list]) =>
    [...list.matchAll(/(\w+|\*)(?:\s+as\s+(\w+))?/g)]
      .map(([, name, local = name]) => ({ from, name, local }))
  );
}

function wordsIn(text: string): string[] {
  return text.match(/\w+/g) ?? [];
}
