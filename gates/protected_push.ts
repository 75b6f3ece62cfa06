import type { Gate } from "../lib/types.ts";

export const protectedPush: Gate<"before-tool"> = {
  id: "protected-push",
  on: "before-tool",
  description: "Not built yet",
  severity: "critical",
  check: () => [],
};
