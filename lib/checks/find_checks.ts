import { join } from "@std/path";
import type { Config } from "../project/config.ts";
import type { Project } from "../project/find_project.ts";
import { readText } from "../system/files.ts";
import type { Check } from "../types.ts";

/** Every check of the project: those detected, with the config applied. It starts no process. */
export function findChecks({ root }: Project, config: Config): Promise<Check[]> {
  const scripts = JSON.parse(readText(join(root, "package.json")) ?? "{}").scripts ?? {};
  const kinds = ["test", "lint", "typecheck"] as const;
  const names = new Set([...kinds.filter((name) => scripts[name]), ...Object.keys(config.checks)]);
  return Promise.resolve([...names].flatMap((name): Check[] => {
    const setting = config.checks[name];
    if (setting === false) return [];
    const kind = kinds.find((kind) => kind === name) ?? "other";
    const detected = !setting?.run;
    const source = detected ? "package.json" : "config";
    const run = name === "test" ? "npm test" : `npm run ${name}`;
    const defaults = { run, folder: "", required: true, timeout: 180 };
    return [{ name, kind, source, detected, ...defaults, ...setting }];
  }));
}
