import type { Gate } from "../lib/types.ts";

export const remindRelease: Gate<"prompt"> = {
  id: "remind-release",
  on: "prompt",
  description: "Not built yet",
  severity: "critical",
  check: () => [],
};
