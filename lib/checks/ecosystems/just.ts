import type { Ecosystem } from "./_ecosystem.ts";
import { readRecipes, recipeChecks } from "./_recipes.ts";

const MANIFEST = /^\.?justfile$/i;
const HEADER = /^@?([\w-]+)((?:[^:"']|"[^"]*"|'[^']*')*):(?!=)([^#]*)/;

export const just: Ecosystem = {
  name: "just",
  manifest: MANIFEST,
  runsTasks: true,
  read(folder) {
    const [file] = folder.namesLike(MANIFEST);
    const recipes = readRecipes(folder.read(file), (line) => {
      const [, name, parameters, needs] = line.match(HEADER) ?? [];
      if (!name || needsArguments(parameters)) return undefined;
      return { names: [name], needs: needs.match(/[\w-]+/g) ?? [] };
    });
    const checks = recipeChecks(folder, file, "just", recipes);
    return checks.length ? [{ ecosystem: just.name, folder: folder.path, checks }] : [];
  },
};

function needsArguments(parameters: string): boolean {
  return parameters.replace(/"[^"]*"|'[^']*'|\([^)]*\)/g, "x").split(/\s+/)
    .some((parameter) => /^[$+]*[\w-]+$/.test(parameter));
}
