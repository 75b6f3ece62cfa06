import { readTree } from "../project/tree.ts";
import type { HookContext } from "../types.ts";
import { listed } from "../wording.ts";
import { findChecks } from "./find_checks.ts";
import { labelOf } from "./label.ts";
import { recallResult } from "./results.ts";
import { selectChecks } from "./select_checks.ts";

/** What is known of each check on the present content, without running any. Empty with none. */
export async function currentState({ project, config, signal }: HookContext): Promise<string> {
  const { selected } = await selectChecks(project, await findChecks(project, config), undefined);
  const tree = project.gitFolder && selected.length
    ? await readTree(project.root, signal)
    : undefined;
  const states = await Promise.all(selected.map(async (check) => ({
    name: `${labelOf(check)} (\`${check.run}\`)`,
    state: (tree && await recallResult(project, check, tree))?.status ?? "not run on this content",
  })));
  return [...Map.groupBy(states, ({ state }) => state)].map(([state, group]) => {
    return `${listed(group.map(({ name }) => name), 4)} ${state}`;
  }).join("; ");
}
