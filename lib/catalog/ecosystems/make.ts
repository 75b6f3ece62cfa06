import { Folder } from "../../system/folder.ts";
import { parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { Ecosystem, Tool } from "../types.ts";
import { readRecipes, recipeBodies } from "./_recipes.ts";

const FILES = ["GNUmakefile", "makefile", "Makefile"];
/** As in `lint test: build ; ./check`. */
const RULE = /^([^:=#]+)::?(?![:=])([^;#]*)(?:;(.*))?/;
const ASSIGNMENT = /^(?:export |override )?(\w+)[ \t]*([:?+]*)=[ \t]*([^#\n]*)/gm;
const MAX_NESTING = 4;
const MAX_VALUE_CHARS = 2000;

const call = (target: string) => `make ${shellQuote(target)}`;

export const make: Ecosystem = {
  name: "make",
  manifests: /^(GNUm|m|M)akefile$/,
  read(place) {
    const { file, recipes } = makefileOf(place);
    const scripts = { file, names: [...recipes.keys()], invoke: call };
    return { place, scripts, absorbs: () => true };
  },
};

export const makeProgram: Tool = {
  commands: ["make", "gmake"],
  starts(args, from) {
    const { operands, value } = parseOptions(args, "-C --directory -f --file -j? -I");
    const folder = from.at(value("-C", "--directory") ?? ".");
    const { file, recipes, exports } = makefileOf(folder, value("-f", "--file"));
    const named = operands.filter((word) => !/=|^\d+$/.test(word));
    const targets = named.length
      ? named
      : [...recipes.keys()].filter((t) => t[0] !== ".").slice(0, 1);
    if (!targets.length || !targets.every((name) => recipes.has(name))) return undefined;
    return targets.flatMap((name) => {
      const { needs, lines } = recipes.get(name)!;
      // A prerequisite that is a file needs no making.
      const made = needs.filter((need) => recipes.has(need) || !folder.has(need));
      const needsRunner = exports || lines.some((line) => line.includes("$"));
      const recipe = { needs: made, lines: lines.map(asShell) };
      const script = { file: folder.pathOf(file), name };
      return recipeBodies(call, recipe, { folder, script, needsRunner });
    });
  },
  cannotStart: [/^g?make(?:\[\d+\])?: ([^\s:]+): (?:No such file|[Cc]ommand not found)/m],
  noise: /^g?make(?:\[\d+\])?: (?:\*\*\* \[|Entering|Leaving).*/,
};

function makefileOf(folder: Folder, file = FILES.find((name) => folder.has(name)) ?? FILES[2]) {
  const own = folder.read(file);
  const included = own.match(/(?<=^-?include ).*/gm)?.flatMap((line) => line.split(" ")) ?? [];
  const text = [own, ...included.map((name) => folder.read(name))].join("\n");
  const words = (list: string) => list.split(/[\s|]+/).filter(Boolean);
  const recipes = readRecipes(withVariables(text.replace(/\\\n\s*/g, " ")), (line) => {
    const [, names, needs, command] = line.match(RULE) ?? [];
    if (!names) return undefined;
    // In `test: FLAGS = -v`, the target only gets a variable.
    return { names: words(names), needs: needs.includes("=") ? [] : words(needs), line: command };
  });
  return { file, recipes, exports: /^(export|\.EXPORT_ALL|\.ONESHELL)/m.test(text) };
}

/** Fills in plain variables, as in `$(GO) test $(PACKAGES)`. */
function withVariables(text: string): string {
  const values = new Map([["MAKE", "make"]]);
  for (const [, name, operator, value] of text.matchAll(ASSIGNMENT)) {
    const earlier = operator === "+" ? values.get(name) ?? "" : "";
    values.set(name, `${earlier} ${value}`.trim());
  }
  const expand = (from: string, depth: number): string =>
    from.replace(/(?<!\$)\$[({](\w+)[)}]/g, (use, name) => {
      const value = depth < MAX_NESTING ? values.get(name) : undefined;
      return value === undefined ? use : expand(value, depth + 1).slice(0, MAX_VALUE_CHARS);
    });
  return expand(text, 0);
}

/** What is left of make's own syntax reads as an unknown variable or a command's output. */
function asShell(line: string): string {
  return line.replace(/\$\$|\$\((\w+)\)|\$\(shell /g, (use, name) => {
    if (name) return `\${${name}}`;
    return use === "$$" ? "$" : "$(";
  });
}
