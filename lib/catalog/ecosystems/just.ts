import { parseOptions } from "../../text/parse_options.ts";
import type { Ecosystem, Tool } from "../types.ts";
import { readRecipes, type Recipe, recipeBodies } from "./_recipes.ts";

const JUSTFILE = /^\.?justfile$/i;
/** As in `@test filter="a:b" *args: build`. */
const HEADER = /^@?([\w-]+)((?:[^:"']|"[^"]*"|'[^']*')*):(?!=)([^#]*)/;
const ASSIGNMENT = /^(?:export )?([\w-]+) *:= *(["'])(.*)\2 *$/gm;

const call = (recipe: string) => `just ${recipe}`;

export const just: Ecosystem = {
  name: "just",
  manifests: JUSTFILE,
  read(place) {
    const [file] = place.namesLike(JUSTFILE);
    return {
      place,
      scripts: { file, names: [...place.parsed(file, recipesIn).keys()], invoke: call },
    };
  },
};

export const justProgram: Tool = {
  commands: ["just"],
  starts(args, from) {
    const folder = from.lineage.find((above) => above.namesLike(JUSTFILE).length) ?? from;
    const [file = "justfile"] = folder.namesLike(JUSTFILE);
    const [name] = parseOptions(args).operands;
    const recipe = folder.parsed(file, recipesIn).get(name);
    const needsRunner = /^(set|export) |\{\{/m.test(folder.read(file));
    const script = { file: folder.pathOf(file), name };
    return recipe && recipeBodies(call, recipe, { folder, script, needsRunner });
  },
};

/** The recipes that need no argument, with plain variables filled in. */
function recipesIn(text: string): Map<string, Recipe> {
  const values = new Map([...text.matchAll(ASSIGNMENT)].map(([, name, , value]) => [name, value]));
  const filled = text.replace(/\{\{ *([\w-]+) *\}\}/g, (use, name) => values.get(name) ?? use);
  return readRecipes(filled, (line) => {
    const [, name, parameters, needs] = line.match(HEADER) ?? [];
    if (!name || needsArguments(parameters)) return undefined;
    return { names: [name], needs: needs.match(/[\w-]+/g) ?? [] };
  });
}

function needsArguments(parameters: string): boolean {
  return parameters.replace(/"[^"]*"|'[^']*'|\([^)]*\)/g, "x").split(/\s+/)
    .some((parameter) => /^[$+]*[\w-]+$/.test(parameter));
}
