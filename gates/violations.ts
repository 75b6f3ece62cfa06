import type { Gate } from "../lib/types.ts";

export const violations: Gate[] = [];
