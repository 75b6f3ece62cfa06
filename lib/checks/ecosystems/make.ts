import type { Ecosystem } from "./_ecosystem.ts";
import { readRecipes, recipeChecks } from "./_recipes.ts";

const FILES = ["GNUmakefile", "makefile", "Makefile"];
const RULE = /^([^:=#]+)::?(?![:=])([^;#]*)(?:;(.*))?/;
const ASSIGNMENT = /^(?:export )?(\w+)[ \t]*[:?]*=[ \t]*([^#\n]*)/gm;

export const make: Ecosystem = {
  name: "make",
  manifest: /^(GNUm|m|M)akefile$/,
  runsTasks: true,
  read(folder) {
    const file = FILES.find((name) => folder.has(name))!;
    const own = folder.read(file);
    const included = own.match(/(?<=^-?include ).*/gm)?.flatMap((line) => line.split(" ")) ?? [];
    const text = [own, ...included.map((name) => folder.read(name))].join("\n");
    const recipes = readRecipes(expandVariables(text), (line) => {
      const [, names, needs, command] = line.match(RULE) ?? [];
      const words = (list: string) => list.split(/\s+/).filter(Boolean);
      return names ? { names: words(names), needs: words(needs), line: command } : undefined;
    });
    const checks = recipeChecks(folder, file, "make", recipes);
    const absorbs = () => checks.length > 0;
    return checks.length ? [{ ecosystem: make.name, folder: folder.path, checks, absorbs }] : [];
  },
};

/** Far enough to see which tool a recipe calls, as in `$(GO) test $(PACKAGES)`. */
function expandVariables(text: string): string {
  const assigned = [...text.matchAll(ASSIGNMENT)].filter(([, , value]) => value.length < 200);
  const values = new Map(assigned.map(([, name, value]) => [name, value.trim()]));
  values.set("MAKE", "make");
  const expand = (from: string) =>
    from.replace(/\$[({](\w+)[)}]/g, (use, name) => values.get(name) ?? use);
  return expand(expand(text));
}
