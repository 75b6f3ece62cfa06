import { COMMANDS } from "./lib/commands/mod.ts";

async function main(args: string[]): Promise<number> {
  // Agents call this on every tool use, so it skips the argument parser.
  if (args[0] === "hook" && !args.includes("--help")) {
    return await (await COMMANDS.hook()).command.run(args.slice(1), {});
  }
  return await (await import("./lib/commands/_dispatch.ts")).dispatch(args, COMMANDS);
}

try {
  Deno.exit(await main(Deno.args));
} catch (error) {
  const { reportError } = await import("./lib/commands/_report_error.ts");
  console.error(`gate: ${reportError(error)}`);
  // Agents read any other code from a hook as a block.
  Deno.exit(Deno.args[0] === "hook" ? 0 : 2);
}
