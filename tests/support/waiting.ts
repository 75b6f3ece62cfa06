// Tests wait for a condition, never for a time, so that a busy machine only makes them slower.
import { delay } from "@std/async/delay";
import { orUndefined } from "../../lib/system/files.ts";

const PATIENCE_MS = 120_000;

/** Waits for what another process does. */
export async function eventually(holds) {
  const deadline = Date.now() + PATIENCE_MS;
  while (!await holds()) {
    if (Date.now() > deadline) throw new Error(`It never came true: ${holds}`);
    await delay(25);
  }
}

/** Waits until a file that is written gets a time after this moment. That clock moves in ticks. */
export function fileClockTick(box) {
  const now = Date.now();
  return eventually(() => {
    box.write({ "../tick": "tick" });
    return Deno.statSync(box.path("../tick")).mtime.getTime() > now;
  });
}

/** Starts a hook of the session `agent`, and gives its process. */
export async function startHook(agent, event, fields) {
  const { box } = agent;
  const child = box.spawn([...box.gateCommand, "hook", "claude", event], agent);
  await new Blob([agent.payload(event, fields)]).stream().pipeTo(child.stdin).catch(() => {});
  return child;
}

/**
 * Kills a hook once `writes` changes to the project or to gate's state have been seen. Says whether
 * the kill landed: the hook may have finished first.
 */
export async function killHook(agent, event, fields, writes) {
  const watcher = Deno.watchFs([agent.box.state, agent.box.root]);
  const hook = await startHook(agent, event, fields);
  const watching = (async () => {
    for await (const { kind } of watcher) {
      if (kind !== "access" && --writes === 0) orUndefined(() => hook.kill("SIGKILL"));
    }
  })();
  const { signal } = await hook.output();
  watcher.close();
  await watching;
  return signal === "SIGKILL";
}

/** Whether a process is blocked on a lock. Only Linux tells, so elsewhere it is taken to be. */
export function waitsForLock({ pid }) {
  const locks = orUndefined(() => Deno.readTextFileSync("/proc/locks"));
  return locks === undefined || new RegExp(`-> FLOCK +\\w+ +\\w+ +${pid} `).test(locks);
}
