import { findChecks } from "../../lib/checks/find/find_checks.ts";
import { labelOf } from "../../lib/checks/label.ts";
import { contentOf, recallResult } from "../../lib/checks/run/results.ts";
import { selectChecks } from "../../lib/checks/select/select_checks.ts";
import type { HookContext } from "../../lib/model/gates.ts";
import { listed } from "../../lib/text/wording.ts";
import { readTree } from "../../lib/turn/tree.ts";

/** What is known of each check on the present content, without running any. Empty with none. */
export async function currentState({ project, config, signal }: HookContext): Promise<string> {
  const { selected } = await selectChecks(await findChecks(project, config));
  const tree = project.gitFolder && selected.length
    ? await readTree(project.root, signal)
    : undefined;
  const content = tree && contentOf(project, tree, signal);
  const states = await Promise.all(selected.map(async (check) => ({
    name: `${labelOf(check)} (\`${check.run}\`)`,
    state: (content && await recallResult(project, check, content))?.status ??
      "not run on this content",
  })));
  return [...Map.groupBy(states, ({ state }) => state)].map(([state, group]) => {
    return `${listed(group.map(({ name }) => name), 4)} ${state}`;
  }).join("; ");
}
