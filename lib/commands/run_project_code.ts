import type { Command } from "./cli/command.ts";

export const command: Command = {
  summary: "Run a project's gates, plugins or stop scripts for another gate process",
  internal: true,
  run: async () => (await import("../extensions/child/serve_order.ts")).serveOrder(),
};
