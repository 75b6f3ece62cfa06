import { join } from "@std/path";
import { gatesOn } from "../../gates/mod.ts";
import { changedConfigFiles } from "../config/load.ts";
import type { Verification } from "../model/checks.ts";
import type { HookContext, Judged, StopContext } from "../model/gates.ts";
import type { ToolUse, Turn } from "../model/turn.ts";
import { endJob } from "../state/jobs.ts";
import { remove } from "../system/files.ts";
import { isStagedFile } from "../system/write_atomic.ts";
import { mayHaveWritten } from "../turn/journal.ts";
import { readTurn } from "../turn/read_turn.ts";
import { readSnapshot } from "../turn/snapshot.ts";
import { isOwedNow, mayDefer } from "./_follow_up.ts";
import { lastActivity } from "./_loop_cap.ts";
import { runGates } from "./run_gates.ts";

export interface Review {
  context: HookContext<"stop">;
  turn: Turn;
  /** The content differs from the snapshot, or may. */
  changed: boolean;
  /** The change is this session's, and the gates have looked at it. */
  checked: boolean;
  findings: Judged[];
  /** What the checks made of it, if they ran. */
  verified?: Verification;
}

/** Works out what the turn did to one project, formats that, and runs the stop's gates on it. */
export async function reviewTurn(
  context: HookContext<"stop">,
  tools: ToolUse[],
  { isBypassed, isPausing }: { isBypassed: boolean; isPausing: boolean },
): Promise<Review> {
  let turn = await readTurn(context, tools, context.signal);
  if (sweep(context, turn)) turn = await readTurn(context, tools, context.signal);
  const changed = !turn.baseline || turn.changes.length > 0 || !!turn.unseen?.length;
  if (isBypassed) return { context, turn, changed, checked: false, findings: [] };

  const checked = changed && await isOwnChange(context, turn) || await isOwedNow(context);
  const findings: Judged[] = [];
  const tell = (gate: string, notice: string) =>
    findings.push({ gate, severity: "warning", notice });
  if (changed && !checked && turn.baseline) {
    tell("verify", "files changed, but not through this session, so no checks ran.");
  }
  if (checked) await endJob(context.project.root, "follow-up");
  const { shellSetup } = context.event;
  if (checked && shellSetup?.length) {
    await (await import("./_shell_environment.ts")).adoptShellEnvironment(
      shellSetup,
      context.project.root,
    );
  }
  // Git does not see the user's config, and may ignore the project's.
  for (const file of changedConfigFiles(context)) {
    if (checked && turn.changes.some(({ path }) => file === join(context.project.root, path))) {
      continue;
    }
    tell("config", `${file} changed in this turn. It takes effect at your next prompt.`);
  }
  const recheck = checked && context.config.format.when !== "never"
    ? await (await import("../format/format_turn.ts")).formatTurn({
      ...context,
      turn,
      tell: (notice) => tell("format", notice),
      reread: async () => turn = await readTurn(context, tools, context.signal),
    })
    : undefined;

  const gates = await gatesOn("stop", { changed: checked });
  const isOff = (id: string) => context.config.gates[id]?.enabled === false;
  const without = { checks: isOff("verify"), weakenings: isOff("weakened-checks") };
  let verifying: Promise<Verification> | undefined;
  // An agent that pauses admits the failures, so those known on this content are not run again.
  const quietSince = isPausing ? 0 : lastActivity(context.session);
  // Formatting that turns a check red is undone, which only a stop that waits can do.
  const hurry = checked ? { mayDefer: !recheck && mayDefer(context), quietSince } : undefined;
  const verify = async () =>
    (await import("../checks/verify.ts")).verify({ ...context, turn, without, hurry });
  const verification = () => verifying ??= recheck?.(verify) ?? verify();
  const withTurn: StopContext = { ...context, turn, isChanged: checked, verification };
  findings.push(...await runGates(gates, withTurn));
  // A gate that broke or ran out of time has said so, and may still be waiting.
  const isKnown = verifying && !findings.some(({ gate, broken }) => broken && gate === "verify");
  const verified = isKnown ? await verifying?.catch(() => undefined) : undefined;
  return { context, turn, changed, checked, findings, verified };
}

/** Removes what a killed hook left of a formatted file, and says whether there was any. */
function sweep({ project }: HookContext, { tree }: Turn): boolean {
  const staged = tree?.files.filter(({ path, base }) => !base && isStagedFile(path)) ?? [];
  return staged.filter(({ path }) => remove(join(project.root, path))).length > 0;
}

/** With no snapshot gate has not been following, and outside git it does not see every change. */
async function isOwnChange(context: HookContext<"stop">, turn: Turn): Promise<boolean> {
  if (turn.baseline) return !!turn.unseen?.length || turn.changes.some(({ by }) => by !== "other");
  return !readSnapshot(context) || await mayHaveWritten(turn.tools);
}
