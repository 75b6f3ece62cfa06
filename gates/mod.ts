import type { EventKind } from "../lib/model/events.ts";
import type { Gate } from "../lib/model/gates.ts";
import { hookBypass } from "./hook_bypass/mod.ts";
import { lostWork } from "./lost_work/mod.ts";
import { personOnly } from "./person_only/mod.ts";
import { plugins } from "./plugins.ts";
import { projectGates } from "./project_gates.ts";
import { protectedPush } from "./protected_push/mod.ts";
import { remindRelease } from "./remind_release/mod.ts";
import { remindTests } from "./remind_tests/mod.ts";
import { testDeletion } from "./test_deletion/mod.ts";

/** Every hook loads these, so each imports its heavy parts only once it has work to do. */
const GATES: Gate[] = [
  personOnly,
  protectedPush,
  testDeletion,
  ...lostWork,
  hookBypass,
  ...projectGates,
  remindTests,
  remindRelease,
  ...plugins,
];

/** The built-in gates, in the order in which they run. One that has several events repeats. */
export async function allGates(): Promise<Gate[]> {
  return [...(await import("./_on_change.ts")).ON_CHANGE, ...await stopGates(), ...GATES];
}

/** `changed` adds the gates that judge a turn's changes at its stop. */
export async function gatesOn(event: EventKind, { changed = false } = {}): Promise<Gate[]> {
  const gates = changed
    ? await allGates()
    : [...event === "stop" ? await stopGates() : [], ...GATES];
  return gates.filter(({ on }) => on === event);
}

async function stopGates(): Promise<Gate[]> {
  return (await import("./_on_stop.ts")).ON_STOP;
}
