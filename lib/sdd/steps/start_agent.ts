import { PLAN_DELETES_VARIABLE, PLAN_RUN_VARIABLE } from "../../config/switches.ts";
import { clip, listed, oneLine } from "../../text/wording.ts";
import { openAccount } from "../accounts.ts";
import type { AgentResult } from "../agent.ts";
import { AGENT_MARK } from "../git/history.ts";
import type { Task } from "../planning/parse_plan.ts";
import type { Role } from "../planning/settings.ts";
import { describeUsage, elapsed } from "../reports/wording.ts";
import type { PlanRun } from "../run.ts";
import { deletableTests } from "./shortcuts.ts";

/** A variable holds only so much. */
const MAX_DELETABLE = 500;

/** Runs one fresh agent under the timeout, and shows what it cost. */
export async function startAgent(
  run: PlanRun,
  task: Task,
  { role, label, prompt, schema }: { role: Role; label: string; prompt: string; schema?: object },
): Promise<AgentResult> {
  const { agent, person, settings } = run;
  const deletable = schema ? [] : await deletableTests(run, task);
  const startedAt = Date.now();
  const timeout = AbortSignal.timeout(Math.ceil(run.timeoutMinutes * 60_000));
  const end = person.begin(label);
  const close = openAccount(run, task, label);
  const { transcript, ...result } = await agent.run({
    prompt,
    cwd: run.folder,
    model: settings.modelFor(role),
    schema,
    env: {
      [PLAN_RUN_VARIABLE]: "1",
      [PLAN_DELETES_VARIABLE]: deletable.slice(0, MAX_DELETABLE).join("\n"),
      ...AGENT_MARK,
    },
    signal: AbortSignal.any([run.signal, timeout]),
  });
  const ms = Date.now() - startedAt;
  end(describeUsage({ ...result, ms }));
  run.progress.ms += ms;
  close({ ...result, ms }, transcript);
  if (!result.error) return result;
  const late = timeout.aborted && `it timed out after ${elapsed(ms)}; --timeout gives it longer`;
  return { ...result, error: run.signal.aborted ? "interrupted" : late || clip(result.error, 600) };
}

/** A line for each permission that an agent lacked. */
export function describeRefusals({ refused }: AgentResult): string[] {
  return [...Map.groupBy(refused, ({ flag }) => flag)].map(([flag, group]) => {
    const actions = new Set(group.map(({ action }) => clip(oneLine(action), 100)));
    const lacked = `The agent lacked permission for ${listed([...actions])}`;
    return flag ? `${lacked}. To grant it, add ${flag}` : `${lacked}: a rule or a hook denies it`;
  });
}
