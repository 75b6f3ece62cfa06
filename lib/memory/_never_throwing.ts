import type { Decision } from "../model/events.ts";
import { log } from "../state/log.ts";
import { messageOf } from "../system/user_error.ts";

/** A fault in memory goes to the log, and leaves the rest of the hook's answer standing. */
export function neverThrowing(work: Promise<Decision>): Promise<Decision> {
  return work.catch((error) => {
    log({ type: "error", message: `memory: ${messageOf(error)}` });
    return {};
  });
}
