import type { Order } from "../extensions/child/protocol.ts";
import type { Command } from "./cli/command.ts";

export const command: Command = {
  summary: "Run a project's gates, plugins or stop scripts for another gate process",
  internal: true,
  async run() {
    // What one module leaves behind must not end another's work.
    for (const event of ["error", "unhandledrejection"]) {
      addEventListener(event, (raised) => raised.preventDefault());
    }
    const { serveOrder } = await import("../extensions/child/serve_order.ts");
    const order: Order = await new Response(Deno.stdin.readable).json();
    await serveOrder(order);
    return 0;
  },
};
