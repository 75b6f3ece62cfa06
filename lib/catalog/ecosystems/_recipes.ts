// What Makefiles and justfiles have in common.
import type { Body } from "../types.ts";

export interface Recipe {
  /** The recipes that run before it. */
  needs: string[];
  lines: string[];
}

export interface RecipeHeader {
  names: string[];
  needs: string[];
  /** A command on the header's own line. */
  line?: string;
}

/** The indented lines under each line for which `headerOf` gives names. */
export function readRecipes(text: string, headerOf: (line: string) => RecipeHeader | undefined) {
  const recipes = new Map<string, Recipe>();
  let open: Recipe[] = [];
  for (const line of text.replace(/\\\n\s*/g, " ").split("\n")) {
    if (/^\s*(#|$)|^(ifn?(eq|def)|else|endif)\b/.test(line)) continue;
    const header = /^\s/.test(line) ? undefined : headerOf(line) ?? { names: [], needs: [] };
    if (header) {
      open = header.names.map((name) => recipes.get(name) ?? { needs: [], lines: [] });
      header.names.forEach((name, index) => recipes.set(name, open[index]));
    }
    const command = (header ? header.line : line)?.trim().replace(/^[@+]+\s*/, "");
    for (const recipe of open) {
      recipe.needs.push(...header?.needs ?? []);
      // After a dash, a line may fail.
      if (command) recipe.lines.push(command.replace(/^-[@+\s]*(.*)/, "$1 || true"));
    }
  }
  return recipes;
}

/** A recipe as the calls of what it needs, and then its own lines. */
export function recipeBodies(
  call: (name: string) => string,
  { needs, lines }: Recipe,
  shared: Omit<Body, "text">,
): Body[] {
  return [...needs.map(call), ...lines].map((text) => ({ ...shared, text }));
}
