import { ECOSYSTEMS } from "../../catalog/ecosystems/mod.ts";
import type { Copy } from "../../catalog/types.ts";
import type { Check, CheckResult } from "../../model/checks.ts";
import { searchPath } from "../../system/which.ts";
import { readFailures } from "../report/read_failures.ts";
import { runWithoutLog } from "../run/run_check.ts";
import { relocate } from "./_relocate.ts";

export interface CopyResult extends CheckResult {
  /** Why the result says nothing sure about the snapshot. */
  doubt?: string;
}

/** Runs a check in the copy. The output reads as if it had run in the project. */
export async function runInCopy(
  check: Check,
  copy: Copy,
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
    storage: scratch,
    env: { ...env, ...own, GIT_CEILING_DIRECTORIES: scratch },
  });

  const printed = result.output ?? "";
  const output = relocate(printed, root, original);
  const { tools } = readFailures(output, original, check);
  const doubt = result.cut && "its output was cut" ||
    moved(printed) !== printed && "it used the project's own files" ||
    ECOSYSTEMS.map((ecosystem) => ecosystem.doubtInCopy?.(copy, tools)).find(Boolean);
  return { ...result, check, output, doubt };
}
