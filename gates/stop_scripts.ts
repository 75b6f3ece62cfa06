import { hasOwnCode } from "../lib/extensions/locations.ts";
import type { Gate } from "../lib/model/gates.ts";

export const stopScripts: Gate<"stop"> = {
  id: "stop-scripts",
  on: "stop",
  description: "Runs the project's own stop scripts",
  severity: "critical",
  async check(context) {
    if (!hasOwnCode(context)) return [];
    return (await import("../lib/extensions/run_stop_scripts.ts")).runStopScripts(context);
  },
};
