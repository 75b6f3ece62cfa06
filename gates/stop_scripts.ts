import { hasOwnCode } from "../lib/enforce/locations.ts";
import type { Gate } from "../lib/types.ts";

export const stopScripts: Gate<"stop"> = {
  id: "stop-scripts",
  on: "stop",
  description: "Runs the project's own stop scripts",
  severity: "critical",
  async check(context) {
    if (!hasOwnCode(context)) return [];
    return (await import("../lib/enforce/run_stop_scripts.ts")).runStopScripts(context);
  },
};
