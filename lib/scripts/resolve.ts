// Follows a command through scripts, tasks, recipes and launchers, to the programs that it starts.
import { basename, isAbsolute, relative } from "@std/path";
import { isInstalled } from "../catalog/paths.ts";
import { toolCalledBy } from "../catalog/tools/mod.ts";
import type { Body, FanOut, Tool } from "../catalog/types.ts";
import type { Check } from "../model/checks.ts";
import { simpleCommands } from "../shell/simple_commands.ts";
import type { SimpleCommand } from "../shell/types.ts";
import { programOf, wordSet } from "../shell/words.ts";
import { isInside } from "../system/files.ts";
import { Folder } from "../system/folder.ts";
import { hasFlag, parseOptions } from "../text/parse_options.ts";
import { shellQuote } from "../text/shell_quote.ts";

/** One command that running a text leads to. */
export interface Step extends Pick<SimpleCommand, "args" | "env" | "typed" | "isConditional"> {
  /** Where it runs. That is only the nearest guess where `cwd` is unknown or outside the project. */
  folder: Folder;
  cwd?: string;
  tool?: Tool;
  /** The arguments after those that name the tool. */
  rest: string[];
  /** The texts that lead to it, outermost first. The last one holds it. */
  from: Body[];
  caller?: Step;
  /** What it starts in turn, where that is known. Their steps follow it. */
  bodies?: Body[];
  fanOut?: FanOut;
  /** If the whole text succeeded, then this step ran and succeeded. */
  decidesStatus: boolean;
  /** It reads a pipe, or writes a file by a redirect. */
  isPlumbed: boolean;
}

export interface Resolution {
  steps: Step[];
  /** False when some text did not parse, or led back to itself or past the limit. */
  complete: boolean;
}

const MAX_STEPS = 2000;
const SHELLS = ["sh", "bash", "dash", "zsh", "source", "."];
const SHELL_SCRIPT = /^#!.*\b(ba|da|z)?sh\b/;
/** Commands that do none of a check's work. */
const FILLERS = wordSet(
  ": . [ cd echo exit export local popd printf pushd set shift test true",
);

/**
 * The steps of `command` when it starts in `folder`, in order. It runs nothing.
 *
 * @example resolveCommand("npm test", root).steps.map(({ args }) => args.join(" "))
 * // ["npm test", "tsc --noEmit", "npx vitest run", "vitest run"]
 */
export function resolveCommand(command: string, folder: Folder): Resolution {
  const resolution: Resolution = { steps: [], complete: true };
  const followed = new Set<string>();

  function follow(body: Body, caller?: Step): void {
    const key = [body.folder.path, body.script?.name, body.text].join("\0");
    if (followed.has(key) || resolution.steps.length > MAX_STEPS) {
      resolution.complete = false;
      return;
    }
    followed.add(key);
    const { steps, complete } = stepsIn(body, caller);
    resolution.complete &&= complete;
    for (const step of steps) {
      resolution.steps.push(step);
      for (const inner of step.bodies ?? []) follow(inner, step);
    }
  }
  follow({ text: command, folder });
  return resolution;
}

export function stepsOfCheck({ run, folder }: Pick<Check, "run" | "folder">, root: Folder): Step[] {
  return resolveCommand(run, root.at(folder)).steps;
}

/** The steps of one text, without those of what they start. */
export function stepsIn(body: Body, caller?: Step): Resolution {
  const start = body.folder.absolute();
  const { commands, complete } = simpleCommands(body.text, start, { keepsGlobs: true });
  const steps = commands.filter(({ args }) => args.length).map((command): Step => {
    const { args, typed } = command;
    const folder = body.folder.at(relative(start, command.folder ?? start));
    // In `sh gradlew test`, the shell only stands in for a missing permission.
    const script = SHELLS.includes(programOf(args))
      ? parseOptions(args.slice(1), "-o", true).operands
      : args;
    const { tool, rest = args.slice(1) } = toolCalledBy(script) ?? {};
    const fanOut = tool?.fansOut?.(args.slice(1), folder);
    const isLocal = command.folder !== undefined && isInside(folder.files.root, command.folder);
    return {
      args,
      typed,
      folder,
      cwd: command.folder,
      tool,
      rest,
      fanOut,
      caller,
      bodies: !isLocal || fanOut
        ? undefined
        : tool
        ? tool.starts?.(rest, folder)
        : shellScript(script, folder, script !== args),
      from: [...caller?.from ?? [], body],
      env: { ...caller?.env, ...command.env },
      decidesStatus: command.decidesStatus && (caller?.decidesStatus ?? true),
      isConditional: command.isConditional || caller?.isConditional,
      isPlumbed: command.input !== undefined || command.redirects.length > 0,
    };
  });
  return { steps, complete };
}

/** The steps that do something themselves, and not only start others or print. */
export function workOf(steps: Step[]): Step[] {
  return steps.filter(({ bodies, args }) => !bodies && !FILLERS.has(args[0]));
}

export function kindOf({ tool, args }: Step): Tool["kind"] {
  return tool?.buildsUnless && !hasFlag(args, ...tool.buildsUnless) ? "build" : tool?.kind;
}

/** Two steps with the same key do the same, whichever script or launcher led to them. */
export function stepKey({ args: [program, ...args], cwd }: Step): string {
  return [cwd, isInstalled(program) ? basename(program) : program, ...args].join("\0");
}

/** Names a script by its file and name. Undefined for a text that is in no file. */
export function scriptKey({ script }: Body): string | undefined {
  return script && `${script.file}\0${script.name}`;
}

/** One of the project's own shell scripts, as a text that sets `$0` and the arguments. */
function shellScript([path = "", ...args]: string[], folder: Folder, isGivenToShell: boolean) {
  const file = folder.pathOf(path);
  const isOwn = (isGivenToShell || path.includes("/")) && !/^(\/|\.\.\/)/.test(file) &&
    !isAbsolute(path);
  const text = isOwn && !isInstalled(file) ? folder.read(path) : "";
  if (!text || !isGivenToShell && !SHELL_SCRIPT.test(text) && !path.endsWith(".sh")) {
    return undefined;
  }
  const call = ["sh", "-c", text, path, ...args].map(shellQuote).join(" ");
  return [{ text: call, folder, script: { file }, needsRunner: true }];
}

/** Whether it may write files that another check reads. */
export function builds(step: Step): boolean {
  const { tool, rest, folder } = step;
  const kind = kindOf(step);
  if (kind === "build") return !tool!.writesNothing?.(rest, folder);
  // For a linter or formatter, `build` is a folder to look at.
  return kind !== "lint" && kind !== "format" && rest.includes("build");
}
