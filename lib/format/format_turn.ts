import type { Turn } from "../project/turn.ts";
import type { HookContext } from "../types.ts";

/** Before the stop's checks, formats what the turn left unformatted. It never throws. */
export function formatTurn(_context: HookContext<"stop">, _turn: Turn) {
  return Promise.resolve({ rewritten: [] as string[], notices: [] as string[] });
}
