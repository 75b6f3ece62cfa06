import * as v from "valibot";
import { orUndefined } from "../../system/files.ts";
import { git } from "../../system/git.ts";
import { maskSecrets } from "../../text/mask_secrets.ts";
import { clip, listed } from "../../text/wording.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";
import type { AgentResult } from "../agent.ts";
import { short, stagedSince } from "../git/history.ts";
import { NEVER, readOwnWork } from "../own_work/inventory.ts";
import { protecting } from "../own_work/protect.ts";
import type { Task } from "../planning/parse_plan.ts";
import { listedIn } from "../planning/task_files.ts";
import type { Round, TaskProgress, Verdict } from "../progress.ts";
import { type Changeset, codeReviewPrompt, specReviewPrompt } from "../prompts.ts";
import { type PlanRun, Stopped } from "../run.ts";
import { describeShortcuts } from "./shortcuts.ts";
import { startAgent } from "./start_agent.ts";

export const MAX_REVIEW_TRIES = 3;
const MAX_DIFF_CHARS = 100_000;
const STAGES = {
  spec: { role: "spec-reviewer", label: "Spec review", promptFor: specReviewPrompt },
  code: { role: "code-reviewer", label: "Code review", promptFor: codeReviewPrompt },
} as const;

const texts = { type: "array", items: { type: "string" } };

const VERDICT_SCHEMA = {
  type: "object",
  properties: {
    verdict: { type: "string", enum: ["PASS", "FAIL"] },
    blockers: texts,
    advisories: texts,
  },
  required: ["verdict", "blockers", "advisories"],
  additionalProperties: false,
};

const ANSWER = v.object({
  verdict: v.pipe(v.string(), v.toUpperCase(), v.picklist(["PASS", "FAIL"])),
  blockers: v.optional(v.array(v.string()), []),
  advisories: v.optional(v.array(v.string()), []),
});

/** One stage's verdict on the round's commit, or else why no reviewer gave one. */
export async function review(
  run: PlanRun,
  task: Task,
  state: TaskProgress,
  stage: keyof typeof STAGES,
): Promise<Verdict | string> {
  const { role, label, promptFor } = STAGES[stage];
  const round = state.rounds.at(-1)!;
  const prompt = promptFor(run, task, await changesetOf(run, task, state, round));
  let reason = "";
  for (let tries = 0; tries < MAX_REVIEW_TRIES; tries++) {
    const own = await readOwnWork(run.project.root, state);
    const protection = { own, readOnly: true };
    const { result: { result, altered } } = await protecting(run, task, protection, async () => {
      const watch = await watchRepository(run, round.commit);
      const result = await startAgent(run, task, { role, label, prompt, schema: VERDICT_SCHEMA });
      return { result, altered: await watch() };
    });
    run.signal.throwIfAborted();
    if (altered.length) {
      throw new Stopped(
        `The ${label.toLowerCase()} of ${short(round.commit)} does not count, because this ` +
          `changed while it ran: ${listed(altered)}. A reviewer must not edit. Undo that or ` +
          "commit it, then run this command again.",
      );
    }
    const verdict = result.error ? undefined : verdictIn(result);
    if (verdict) return verdict;
    reason = result.error ?? `it gave no valid verdict, and said: ${clip(result.text, 300)}`;
    run.person.tell(`  ${label}: FAIL, since ${reason}`);
  }
  return reason;
}

/** Gives a function that names what has changed in the repository since this call. */
async function watchRepository({ project: { root } }: PlanRun, commit: string) {
  const look = () => Promise.all([readTree(root, NEVER), stagedSince(root, commit)]);
  const [tree, index] = await look();
  return async (): Promise<string[]> => {
    const [treeNow, indexNow] = await look();
    const moved = treeNow.head !== commit;
    const restaged = !moved && JSON.stringify([...index]) !== JSON.stringify([...indexNow]);
    const files = (await changesBetween(root, tree, treeNow)).map(({ path }) => path);
    return [...moved ? ["HEAD"] : [], ...restaged ? ["the index"] : [], ...files];
  };
}

async function changesetOf(
  { project: { root }, folder }: PlanRun,
  task: Task,
  state: TaskProgress,
  round: Round,
): Promise<Changeset> {
  const { base, commits, files, earlier, doubts = [] } = state;
  // After a skip or a rebase, other work lies between the two commits.
  const only = earlier.length ? files.map((path) => `:(literal)${path}`) : [];
  const whole = await git(root, ["diff-tree", "-p", "-M", base, round.commit, "--", ...only]);
  const cut = whole.length > MAX_DIFF_CHARS ? "\nThe diff is cut here. Read the other files." : "";
  const isListed = listedIn(task.files, root, folder);
  return {
    commits,
    files,
    outside: files.filter((path) => !isListed(path)),
    diff: clip(maskSecrets(whole), MAX_DIFF_CHARS) + cut,
    doubts,
    shortcuts: describeShortcuts(state),
    evidence: round.checks?.evidence ?? [],
  };
}

/**
 * A reviewer's verdict, or undefined if it gave none that can be acted on. In text, only an object
 * that ends the message counts: one further up may be a quotation.
 */
function verdictIn({ structured, text }: AgentResult) {
  const { success, output } = v.safeParse(ANSWER, structured ?? closingObject(text));
  if (!success) return undefined;
  const blockers = output.blockers.filter((blocker) => blocker.trim());
  if (output.verdict === "FAIL" && !blockers.length) return undefined;
  return { passed: !blockers.length, blockers, advisories: output.advisories } satisfies Verdict;
}

function closingObject(message: string): unknown {
  const text = message.trim().replace(/```$/, "");
  const starts = [...text.matchAll(/\{\s*"(verdict|blockers|advisories)"/g)].slice(-20);
  return starts.map(({ index }) => orUndefined(() => JSON.parse(text.slice(index)))).find(Boolean);
}
