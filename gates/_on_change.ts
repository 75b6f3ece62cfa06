import type { Gate } from "../lib/types.ts";
import { stopScripts } from "./stop_scripts.ts";
import { verify } from "./verify.ts";

/** The gates that run at a stop only when the turn changed something. */
export const ON_CHANGE: Gate[] = [
  verify,
  stopScripts,
];
