import { join, resolve } from "@std/path";
import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { withArgs } from "../../catalog/tools/launchers.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import { resolveCommand, type Step, stepKey, stepsIn, workOf } from "../../scripts/resolve.ts";
import { rewrite } from "../../scripts/rewrite.ts";
import { projectStatePath, writePrivate } from "../../state/records.ts";
import { listFolder, orUndefined, remove } from "../../system/files.ts";
import { Folder, rootFolder } from "../../system/folder.ts";
import { nameFor } from "../../system/hash.ts";
import { run } from "../../system/run.ts";
import { searchPath } from "../../system/which.ts";
import { maskSecretsOf } from "../../text/mask_secrets.ts";
import { KeptOutput } from "./kept_output.ts";

export interface RunCheckOptions {
  root: string;
  signal: AbortSignal;
  /** Replaces variables of gate's own environment. */
  env?: Record<string, string>;
  /** Where tools keep what they would otherwise write into the project. */
  storage?: string;
}

const KEPT_LOGS = 100;

/** Runs one check in the tree at `root`, as CI would. */
export async function runCheck(check: Check, options: RunCheckOptions): Promise<CheckResult> {
  const result = await runWithoutLog(check, options);
  const { output } = result;
  return output ? { ...result, logFile: saveLog(options.root, output) } : result;
}

export async function runWithoutLog(
  check: Check,
  { root, signal, env, storage = projectStatePath(root, "build") }: RunCheckOptions,
): Promise<CheckResult> {
  const startedAt = Date.now();
  const kept = new KeptOutput();
  const programs = (check.programFolders ?? []).map((folder) => resolve(root, folder));
  const defaults = ECOSYSTEMS.flatMap((ecosystem) => Object.entries(ecosystem.env ?? {})).filter((
    [name],
  ) => !Deno.env.has(name));
  const { code, aborted } = await run(["/bin/sh", "-c", withAddedArgs(check, root, storage)], {
    cwd: join(root, check.folder),
    env: {
      ...Object.fromEntries(defaults),
      ...check.env,
      ...env,
      CI: "true",
      PATH: [...programs, env?.PATH ?? searchPath()].flat().join(":"),
    },
    signal: AbortSignal.any([signal, AbortSignal.timeout(Math.ceil(check.timeout * 1000))]),
    onOutput: (chunk) => kept.add(chunk),
  });
  const ms = Date.now() - startedAt;
  if (code === 0 && !aborted) return { check, status: "passed", ms };

  for (const folder of [root, join(root, check.folder)]) maskSecretsOf(folder);
  const output = kept.text();
  const printed = { check, ms, output, cut: kept.cut };
  const { classifyExit, classifyTimeout } = await import("./classify_exit.ts");
  if (aborted) return { ...printed, ...classifyTimeout(output, root, check) };
  return { ...printed, ...classifyExit(code, output, root, check) };
}

/** Stores a check's output, drops the project's oldest logs, and gives the path if it could. */
export function saveLog(root: string, output: string): string | undefined {
  const folder = projectStatePath(root, "output");
  for (const { name } of listFolder(folder).slice(0, -KEPT_LOGS)) remove(join(folder, name));
  const file = join(folder, `${Date.now().toString(36)}${crypto.randomUUID().slice(0, 4)}.log`);
  return orUndefined(() => (writePrivate(file, output), file));
}

/** The check's command, with what gate adds to the tools that it starts directly. */
function withAddedArgs(check: Check, root: string, storage: string): string {
  const folder = rootFolder(root).at(check.folder);
  const command = writtenOutForCache(check, folder) ?? check.run;
  const { steps } = stepsIn({ text: command, folder });
  return steps.reduceRight((text, step) => {
    const { tool, rest, args, typed } = step;
    const words = [typed!.name!, ...typed!.args];
    const own = (...parts: string[]) =>
      join(storage, `${nameFor(stepKey(step))}.${parts.join(".")}`);
    const added = words.length === args.length && tool?.addedArgs?.(rest, own, step.folder) || [];
    if (!added.length) return text;
    const { end } = words[args.length - rest.length - 1];
    return withArgs(text.slice(0, end), added) + text.slice(end);
  }, command);
}

/** A script that only checks types is written out, so that its compiler can be given a cache. */
function writtenOutForCache({ run, programFolders }: Check, folder: Folder): string | undefined {
  const work = workOf(resolveCommand(run, folder).steps);
  const takesCache = ({ tool, rest, folder }: Step) =>
    tool?.kind === "typecheck" && !!tool.addedArgs?.(rest, String, folder).length;
  return programFolders && work.length && work.every(takesCache)
    ? rewrite(run, folder, takesCache, () => ({ drop: [], add: [] }))
    : undefined;
}
