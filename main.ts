import { COMMANDS } from "./lib/commands/mod.ts";

/** Git sets these for its own hooks. They would point every git call below gate at one repository. */
const GIT_HOOK_VARIABLES =
  "DIR WORK_TREE COMMON_DIR INDEX_FILE PREFIX NAMESPACE OBJECT_DIRECTORY " +
  "ALTERNATE_OBJECT_DIRECTORIES QUARANTINE_PATH CONFIG_PARAMETERS";

async function main(args: string[]): Promise<number | void> {
  for (const name of GIT_HOOK_VARIABLES.split(" ")) Deno.env.delete(`GIT_${name}`);
  // Agents call this on every tool use, so it skips the argument parser.
  if (args[0] === "hook" && !args.includes("--help")) {
    return await (await COMMANDS.hook()).command.run(args.slice(1), {});
  }
  return await (await import("./lib/commands/cli/dispatch.ts")).dispatch(args, COMMANDS);
}

try {
  Deno.exit(await main(Deno.args) ?? 0);
} catch (error) {
  // Agents read any other code from a hook as a block.
  const codeOr = (code: number) => Deno.args[0] === "hook" ? 0 : code;
  if (error instanceof Deno.errors.BrokenPipe) Deno.exit(codeOr(141));
  const { reportError } = await import("./lib/commands/cli/report_error.ts");
  console.error(`gate: ${reportError(error)}`);
  Deno.exit(codeOr(2));
}
