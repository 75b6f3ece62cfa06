import { basename, join, resolve } from "@std/path";
import { escape } from "@std/regexp";
import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import { isInstalled } from "../../catalog/paths.ts";
import type { Copy } from "../../catalog/types.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import type { Scope } from "../../model/project.ts";
import { isInside, realPath } from "../../system/files.ts";
import { searchPath } from "../../system/which.ts";
import { keyOf } from "../label.ts";
import { readFailures } from "../report/read_failures.ts";
import { runWithoutLog, saveLog } from "../run/run_check.ts";
import { relocate } from "./mirror.ts";
import { type OpenCopy, withCopy } from "./with_copy.ts";

export interface CopyResult extends CheckResult {
  /** Why the result says nothing sure about the snapshot. */
  doubt?: string;
}

/** Runs a check in the copy. The output reads as if it had run in the project. */
export async function runInCopy(
  check: Check,
  copy: OpenCopy,
  signal: AbortSignal,
): Promise<CopyResult> {
  const { original, root, scratch } = copy;
  const moved = (text: string) => relocate(text, original, root);
  const inherited = { ...Deno.env.toObject(), ...check.env, PATH: searchPath().join(":") };
  const env = Object.fromEntries(
    Object.entries(inherited).map(([key, text]) => [key, moved(text)]),
  );
  const programFolders = check.programFolders?.map(moved);
  const own: Record<string, string> = Object.assign({}, ...ECOSYSTEMS.map((e) => e.inCopy?.(copy)));
  // A search path keeps what it held, behind the ecosystem's own entry.
  for (const name of Object.keys(own).filter((name) => name.endsWith("PATH") && env[name])) {
    own[name] += `:${env[name]}`;
  }
  const result = await runWithoutLog({ ...check, run: moved(check.run), programFolders }, {
    root,
    signal,
    storage: copy.storage,
    env: { ...env, ...own, GIT_CEILING_DIRECTORIES: scratch },
  });

  const printed = result.output ?? "";
  // What is left of the scratch folder is a stack frame in one of gate's own stand-ins.
  const output = withUsualBuildFolders(relocate(printed, root, original), own, check, copy).split(
    "\n",
  ).filter((line) => !line.includes(scratch)).join("\n");
  const { tools } = readFailures(output, original, check);
  const doubt = result.cut && "its output was cut" ||
    usesOriginal(printed, copy) && "it used the project's own files" ||
    ECOSYSTEMS.map((ecosystem) => ecosystem.doubtInCopy?.(copy, tools)).find(Boolean);
  return { ...result, check, output, doubt };
}

/** The copy builds in folders that the variables `own` name. A test may print a program's path. */
function withUsualBuildFolders(
  output: string,
  own: Record<string, string>,
  check: Check,
  copy: Copy,
) {
  const builds = Object.keys(own).filter((name) => isInside(copy.storage, own[name]));
  return [...Map.groupBy(builds, (name) => own[name])].reduce((text, [folder, names]) => {
    const usual = names.map((name) => check.env?.[name] ?? Deno.env.get(name)).find(Boolean);
    return relocate(text, folder, resolve(copy.original, check.folder, usual ?? basename(folder)));
  }, output);
}

/** Whether the output names a file of the project that the copy does not share with it. */
function usesOriginal(output: string, { original, root }: Copy): boolean {
  const paths = output.match(new RegExp(`(?<=(?<![\\w.-])${escape(original)}/)[\\w@./-]+`, "g")) ??
    [];
  return [...new Set(paths)].some((path) =>
    !isInstalled(path) && !isInside(original, realPath(join(root, path)))
  );
}

/** Runs a check that would write into the project on a copy of it as it is now. */
export async function runInOwnCopy(check: Check, scope: Scope & { signal: AbortSignal }) {
  const filling = { ...scope, since: Infinity, isolated: true };
  const result = await withCopy(
    filling,
    keyOf(check),
    (copy) => runInCopy(check, copy, scope.signal),
  );
  return { ...result, logFile: result.output && saveLog(scope.project.root, result.output) };
}
