import type { Gate } from "../lib/types.ts";

export const testDeletion: Gate<"before-tool"> = {
  id: "test-deletion",
  on: "before-tool",
  description: "Not built yet",
  severity: "critical",
  check: () => [],
};
