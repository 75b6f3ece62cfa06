import type { Gate } from "../lib/types.ts";

export const projectGates: Gate[] = [];
