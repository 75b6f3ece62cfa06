import type { Gate } from "../lib/types.ts";

export const remindTests: Gate<"after-tool"> = {
  id: "remind-tests",
  on: "after-tool",
  description: "Not built yet",
  severity: "critical",
  check: () => [],
};
