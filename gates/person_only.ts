import type { Gate } from "../lib/types.ts";

export const personOnly: Gate<"before-tool"> = {
  id: "person-only",
  on: "before-tool",
  description: "Not built yet",
  severity: "critical",
  check: () => [],
};
