import type { Gate } from "../lib/types.ts";

export const stopScripts: Gate<"stop"> = {
  id: "stop-scripts",
  on: "stop",
  description: "Not built yet",
  severity: "critical",
  check: () => [],
};
