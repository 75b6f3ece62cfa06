import { join } from "@std/path";
import { isCodeFile } from "../../lib/catalog/file_kinds.ts";
import type { Finding, StopContext } from "../../lib/model/gates.ts";
import type { ToolUse } from "../../lib/model/turn.ts";
import type { SimpleCommand } from "../../lib/shell/types.ts";
import { changedAt, isInside, realPath } from "../../lib/system/files.ts";
import { maskSecrets } from "../../lib/text/mask_secrets.ts";
import { counted } from "../../lib/text/wording.ts";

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
const EDITS = /^(sed|perl|tee|cp|mv|rm|patch|git (apply|checkout|restore|stash))\b|--(fix|write)\b/;

/** A finding when source changed and no such command has succeeded since, for the agent or gate. */
export async function missingRun(context: StopContext, wanted: RequiredRun): Promise<Finding[]> {
  const { project: { root }, turn } = context;
  const sources = turn.changes.filter(({ path }) => isCodeFile(path));
  const ours = turn.results.filter(({ check, status }) =>
    check.kind === wanted.kind && status !== "skipped"
  );
  if (!sources.length || ours.length && ours.every(({ status }) => status === "passed")) return [];

  const { simpleCommands } = await import("../../lib/shell/simple_commands.ts");
  const own = (turn.pinnedChecks ?? []).filter(({ kind }) => kind === wanted.kind).map(({ run }) =>
    maskSecrets(run)
  );
  const openings = [...own, ...wanted.commands].map((command) => essence(command.split(/\s+/)));
  const editedSince = (time: number) =>
    sources.some(({ path }) => changedAt(join(root, path)) > time);

  function isWanted({ command = "", cwd, at }: ToolUse): boolean {
    if (own.includes(command.trim())) return isInside(root, realPath(cwd));
    const { commands } = simpleCommands(command, cwd);
    const position = commands.findLastIndex(({ args, decidesStatus, folder = root }) =>
      decidesStatus && isInside(root, realPath(folder)) && !ONLY_TALKS.test(args.join(" ")) &&
      openings.some((opening) => opens(essence(args), opening))
    );
    if (position < 0) return false;
    // In `npm test && sed -i …`, the last change comes after the run.
    const start = turn.tools.findLast((use) => use.command === command && use.at < at);
    return !editedSince(start?.at ?? at) || commands.slice(position + 1).every(leavesSources);
  }

  const runs = turn.tools.filter((use) =>
    use.phase === "finished" && use.kind === "shell" && use.succeeded !== false &&
    !use.background && !editedSince(use.at) && isWanted(use)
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

function leavesSources({ args, redirects }: SimpleCommand): boolean {
  return !redirects.some(({ path = "" }) => isCodeFile(path)) && !EDITS.test(args.join(" "));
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
