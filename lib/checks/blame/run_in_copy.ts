import { join } from "@std/path";
import type { Check, CheckResult } from "../../model/checks.ts";
import { writePrivate } from "../../state/records.ts";
import { readText } from "../../system/files.ts";
import { searchPath } from "../../system/which.ts";
import { readFailures } from "../failures/mod.ts";
import { runWithoutLog } from "../run/run_check.ts";
import { pythonWatcher } from "./_python_watcher.ts";
import { relocate } from "./_relocate.ts";
import type { Copy } from "./with_copy.ts";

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
  const watcherFolder = join(scratch, crypto.randomUUID());
  const report = join(watcherFolder, "report");
  writePrivate(join(watcherFolder, "sitecustomize.py"), pythonWatcher(copy, report));

  const inherited = { ...Deno.env.toObject(), ...check.env, PATH: searchPath().join(":") };
  const env = Object.fromEntries(
    Object.entries(inherited).map(([key, text]) => [key, moved(text)]),
  );
  const programFolders = check.programFolders?.map(moved);
  const result = await runWithoutLog({ ...check, run: moved(check.run), programFolders }, {
    root,
    signal,
    env: {
      ...env,
      // A shared build folder would mix the two trees, and a sync would point an environment here.
      CARGO_BUILD_BUILD_DIR: join(scratch, "target"),
      CARGO_TARGET_DIR: join(scratch, "target"),
      GIT_CEILING_DIRECTORIES: scratch,
      PYTHONDONTWRITEBYTECODE: "1",
      PYTHONPATH: [watcherFolder, env.PYTHONPATH].filter(Boolean).join(":"),
      UV_NO_SYNC: "1",
      pnpm_config_verify_deps_before_run: "false",
    },
  });

  const printed = result.output ?? "";
  const output = relocate(printed, root, original);
  const watched = readText(report);
  const ranPython = () =>
    readFailures(output, original, check).tools.some((tool) => ["pytest", "mypy"].includes(tool));
  const doubt = result.cut && "its output was cut" ||
    moved(printed) !== printed && "it used the project's own files" ||
    watched ||
    watched === undefined && ranPython() && "Python ran without the PYTHONPATH that gate set" ||
    undefined;
  return { ...result, check, output, doubt };
}
