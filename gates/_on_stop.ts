import type { Gate } from "../lib/model/gates.ts";
import { claimedPass } from "./claimed_pass.ts";
import { undoneWork } from "./undone_work.ts";

/** The gates that run at a stop even when the turn leaves nothing changed. */
export const ON_STOP: Gate[] = [claimedPass, undoneWork];
