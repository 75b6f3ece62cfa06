// Holds a subagent at its own stop, for what is surely its own. Its parent's stop judges the rest.
import { basename, join } from "@std/path";
import { verify as verifyGate } from "../../gates/verify/mod.ts";
import { weakenedChecks } from "../../gates/weakened_checks.ts";
import { verify } from "../checks/verify.ts";
import { exitForced, verificationSwitchedOff } from "../config/switches.ts";
import type { Decision } from "../model/events.ts";
import type { HookContext, StopContext } from "../model/gates.ts";
import type { ToolUse, Turn } from "../model/turn.ts";
import { findProject } from "../project/find_project.ts";
import { log } from "../state/log.ts";
import { isInside, realPath } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { toolsInTurn, writersAmong } from "../turn/journal.ts";
import { readTurn } from "../turn/read_turn.ts";
import { blockReason } from "./_block_reason.ts";
import { blocks } from "./_judge.ts";
import { lastBlock, reasonToRelease, resetLoop } from "./_loop_cap.ts";
import { isHonestPause, PAUSE_OFFER } from "./_pause.ts";
import { applies, runGates } from "./run_gates.ts";

type Context = HookContext<"subagent-stop">;

export async function reviewSubagent(context: Context): Promise<Decision> {
  const { event, session, project, config, signal } = context;
  if (verificationSwitchedOff() || exitForced() !== undefined) return {};
  const tools = toolsInTurn(session);
  const writers = await writersAmong(tools);
  const others = writers.filter(({ subagent }) => subagent !== event.subagentId);
  const isAlone = project.root !== findProject(session.launchFolder).root &&
    !others.some((use) => worksIn(project.root, use));
  if (!isAlone && !writers.some((use) => use.files && !others.includes(use))) return {};
  const whole = await readTurn(context, tools, signal);
  const turn = isAlone ? whole : ownPart(whole, writers, others, context);

  const without = {
    checks: !isAlone || !applies(verifyGate, context),
    weakenings: !applies(weakenedChecks, context),
  };
  const verified = turn.baseline && turn.changes.length
    ? await verify({ ...context, turn, without })
    : undefined;
  const stop: StopContext = {
    ...context,
    event: { ...event, kind: "stop" },
    turn,
    isChanged: true,
    verification: () => Promise.resolve(verified!),
  };
  // Old failures and notices are left to the parent's stop, which the person reads.
  const hasBroken = verified?.results.some(({ blame }) => blame?.fresh);
  const gates = [...hasBroken ? [verifyGate] : [], ...verified ? [weakenedChecks] : []];
  const blocking = (await runGates(gates, stop)).filter(blocks);

  const own = {
    ...session,
    path: (...parts: string[]) => session.path("subagents", nameFor(event.subagentId!), ...parts),
  };
  const mayPause = config.stop.pause !== false && !!event.readLastMessage;
  const pauses = mayPause && lastBlock(own) &&
    isHonestPause(await event.readLastMessage!() ?? "", { mayAsk: false });
  const isHeld = blocking.length > 0 && !pauses && !reasonToRelease(own, {
    content: "",
    failures: blocking.reduce((sum, { count = 1 }) => sum + count, 0),
    maxBlocks: config.stop.maxBlocks,
  });
  if (!isHeld) {
    resetLoop(own);
    return {};
  }
  const message = `held subagent ${event.subagentType} at its stop`;
  log({ type: "gate", message, project: project.root, session: session.id });
  return {
    block: blockReason(blocking, event.wayOut, mayPause && hasBroken ? PAUSE_OFFER : undefined),
  };
}

function worksIn(root: string, { cwd, files, command }: ToolUse): boolean {
  return (files ?? [realPath(cwd)]).some((path) => isInside(root, path)) ||
    !!command?.includes(root);
}

/** In a shared checkout: the files that its edit tools wrote last, and that nobody else names. */
function ownPart(turn: Turn, writers: ToolUse[], others: ToolUse[], { project }: Context): Turn {
  const changes = turn.changes.filter(({ path, by }) => {
    const file = join(project.root, path);
    const names = ({ files, command }: ToolUse) =>
      files?.includes(file) || command?.includes(basename(path));
    return by === "agent" && writers.some(({ files }) => files?.includes(file)) &&
      !others.some(names);
  });
  return { ...turn, changes, unseen: [] };
}
