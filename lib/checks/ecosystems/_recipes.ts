import type { Folder } from "../_folder.ts";
import type { FoundCheck } from "./_ecosystem.ts";
import { chooseScripts } from "./_scripts.ts";

export interface Recipe {
  /** The recipes that run before it. */
  needs: string[];
  lines: string[];
}

/** The indented lines under each line for which `header` gives names. */
export function readRecipes(
  text: string,
  header: (line: string) => { names: string[]; needs: string[]; line?: string } | undefined,
): Map<string, Recipe> {
  const recipes = new Map<string, Recipe>();
  let open: Recipe[] = [];
  for (const line of text.replace(/\\\n\s*/g, " ").split("\n")) {
    if (/^\s*(#|$)|^(ifn?(eq|def)|else|endif)\b/.test(line)) continue;
    const found = /^\s/.test(line) ? undefined : header(line) ?? { names: [], needs: [] };
    if (found) {
      open = found.names.map((name) => recipes.get(name) ?? { needs: [], lines: [] });
      found.names.forEach((name, index) => recipes.set(name, open[index]));
    }
    const command = (found ? found.line : line)?.trim().replace(/^[@+-]+\s*/, "");
    for (const recipe of open) {
      recipe.needs.push(...found?.needs ?? []);
      if (command) recipe.lines.push(command);
    }
  }
  return recipes;
}

/** The checks among the recipes of `program`, which is make or just. */
export function recipeChecks(
  folder: Folder,
  file: string,
  program: string,
  recipes: Map<string, Recipe>,
): FoundCheck[] {
  function commandsOf(name: string): string[] {
    const reached = new Set([name]);
    const commands = [];
    for (const each of reached) {
      const { needs = [], lines = [] } = recipes.get(each) ?? {};
      const calls = lines.filter((line) => line.includes(`${program} `) && !/\bcd | -C/.test(line));
      for (const callee of [...needs, ...calls.flatMap((line) => line.split(/\s+/))]) {
        reached.add(callee);
      }
      commands.push(...lines);
    }
    // What it needs can come from a pattern rule, or from a file that was not read.
    return commands.length ? commands : [...reached].slice(1);
  }

  const invoke = (name: string) => `${program} ${name}`;
  const chosen = chooseScripts(folder, file, { names: [...recipes.keys()], invoke, commandsOf });
  // Two runs would both build what the recipes need.
  return [...chosen].map(([name, check]) =>
    recipes.get(name)?.needs.length ? { ...check, lock: `${program} ${folder.path}` } : check
  );
}
