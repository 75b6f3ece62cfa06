import type { Command } from "./_command.ts";

export const command: Command = { summary: "Not built yet", run: () => 2 };
