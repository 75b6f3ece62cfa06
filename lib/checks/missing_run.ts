import { join } from "@std/path";
import { isCodeFile } from "../project/file_kinds.ts";
import type { ToolUse } from "../state/journal.ts";
import { exists, foldersUp, modifiedSince } from "../system/files.ts";
import type { Finding, StopContext } from "../types.ts";
import { counted } from "../wording.ts";

export interface RequiredRun {
  kind: "test" | "lint";
  /** What to run, as in "run the tests". */
  noun: string;
  /** The words that such a command begins with, beside those of the project's own checks. */
  commands: string[];
}

/** These start the program that follows them. */
const LAUNCHER =
  /^(npx|bunx|pnpx|(npm|pnpm|yarn|bundle) (exec|dlx)|(uv|poetry|pdm|pipenv|hatch) run|python[\d.]* -m) /;
const ONLY_TALKS = /(^| )(--help|--version|--list\w*|--collect-only|--no-run|--dry-run)( |$)/;

/** A finding when source changed and no such command has succeeded since, for the agent or gate. */
export async function missingRun(context: StopContext, wanted: RequiredRun): Promise<Finding[]> {
  const { project: { root }, turn } = context;
  const sources = turn.changes.filter(({ path }) => isCodeFile(path));
  const ours = turn.results.filter(({ check, status }) =>
    check.kind === wanted.kind && status !== "skipped"
  );
  if (!sources.length || ours.length && ours.every(({ status }) => status === "passed")) return [];

  const { simpleCommands } = await import("../shell/simple_commands.ts");
  const own = (turn.pinnedChecks ?? []).filter(({ kind }) => kind === wanted.kind).map(({ run }) =>
    run
  );
  const openings = [...own, ...wanted.commands].map((command) => essence(command.split(/\s+/)));
  const isWanted = ({ command = "", cwd }: ToolUse) =>
    own.includes(command.trim()) ||
    simpleCommands(command, cwd).commands.some(({ args, decidesStatus }) =>
      decidesStatus && !ONLY_TALKS.test(args.join(" ")) &&
      openings.some((o) => opens(essence(args), o))
    );
  // A deleted file has left its time on the nearest folder that remains.
  const stamped = sources.map(({ path }) => foldersUp(join(root, path)).find(exists) ?? root);
  const runs = turn.tools.filter((use) =>
    use.phase === "finished" && use.kind === "shell" && use.succeeded !== false &&
    !use.background &&
    !stamped.some((path) => modifiedSince(path, use.at)) && isWanted(use)
  );
  if (runs.some(({ succeeded }) => succeeded)) return [];
  if (runs.length) {
    return [{ notice: `the agent ran ${wanted.noun}, but does not report whether that passed.` }];
  }

  const count = counted(sources.length, "source file");
  const command = own.length ? ` (\`${own[0]}\`)` : "";
  const message =
    `You changed ${count}. Run ${wanted.noun}${command} successfully after your last ` +
    "change, with no pipe or `||` that hides the exit status, then finish.";
  return [{ message, summary: `no successful run of ${wanted.noun}` }];
}

/** A command without its folder, launcher or `run`, so that spellings of one command compare equal. */
function essence([program = "", ...args]: string[]): string[] {
  const text = [program.split("/").pop(), ...args].join(" ").replace(LAUNCHER, "");
  return text.split(" ").filter((word, index) =>
    index === 0 || !/^(run|run-script|task)$/.test(word)
  );
}

/** Flags and their values may come between the words, and `test` covers `test:unit`. */
function opens([program, ...rest]: string[], [first, ...words]: string[]): boolean {
  // npx's own flags, and `pnpm vitest`, put something else first.
  if (program !== first) {
    return /^(-|pnpm$|yarn$|bun$)/.test(program) && rest.length > 0 &&
      opens(rest, [first, ...words]);
  }
  if (/^(add|install|i|remove)$/.test(rest[0]) && !words.includes(rest[0])) return false;
  return words.every((word) =>
    rest.some((given) => given === word || given.startsWith(`${word}:`))
  );
}
