import type { Command } from "./cli/command.ts";

export const command: Command = {
  usage: "KIND ROOT TOKEN",
  summary: "Run checks in the background for another gate process",
  internal: true,
  async run([kind, root, token]) {
    const { runJob } = await import("../hooks/run_job.ts");
    await runJob({ kind: kind === "ahead" ? kind : "follow-up", root, token });
  },
};
