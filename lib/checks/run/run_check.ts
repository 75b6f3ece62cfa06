import { join, resolve } from "@std/path";
import type { Check, CheckResult } from "../../model/checks.ts";
import { projectStatePath, writePrivate } from "../../state/records.ts";
import { listFolder, orUndefined, remove } from "../../system/files.ts";
import { run } from "../../system/run.ts";
import { searchPath } from "../../system/which.ts";
import { maskSecretsOf } from "../../text/mask_secrets.ts";
import { KeptOutput } from "./kept_output.ts";

export interface RunCheckOptions {
  root: string;
  signal: AbortSignal;
  /** Replaces variables of gate's own environment. */
  env?: Record<string, string>;
}

const KEPT_LOGS = 100;

/** No toolchain is fetched and no bytecode left, unless the person's environment says otherwise. */
const LEAVE_NO_TRACE = {
  COREPACK_ENABLE_AUTO_PIN: "0",
  COREPACK_ENABLE_NETWORK: "0",
  GOTOOLCHAIN: "local",
  PYTHONDONTWRITEBYTECODE: "1",
  RUSTUP_AUTO_INSTALL: "0",
  UV_NO_SYNC: "1",
  UV_PYTHON_DOWNLOADS: "never",
  npm_config_manage_package_manager_versions: "false",
  npm_config_update_notifier: "false",
  npm_config_yes: "false",
  pnpm_config_pm_on_fail: "ignore",
  pnpm_config_verify_deps_before_run: "false",
};

/** Runs one check in the tree at `root`, as CI would. */
export async function runCheck(check: Check, options: RunCheckOptions): Promise<CheckResult> {
  const result = await runWithoutLog(check, options);
  const { output } = result;
  return output ? { ...result, logFile: saveLog(options.root, output) } : result;
}

export async function runWithoutLog(
  check: Check,
  { root, signal, env }: RunCheckOptions,
): Promise<CheckResult> {
  const startedAt = Date.now();
  const kept = new KeptOutput();
  const programs = (check.programFolders ?? []).map((folder) => resolve(root, folder));
  const defaults = Object.entries(LEAVE_NO_TRACE).filter(([name]) => !Deno.env.has(name));
  const { code, aborted } = await run(["/bin/sh", "-c", toTheEnd(check.run)], {
    cwd: join(root, check.folder),
    env: {
      ...Object.fromEntries(defaults),
      ...check.env,
      ...env,
      CI: "true",
      NO_COLOR: "1",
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
  if (aborted) return { ...printed, status: "timed out" };
  const { classifyExit } = await import("./classify_exit.ts");
  return { ...printed, ...classifyExit(code, output, root, check) };
}

/** Stores a check's output, drops the project's oldest logs, and gives the path if it could. */
export function saveLog(root: string, output: string): string | undefined {
  const folder = projectStatePath(root, "output");
  for (const { name } of listFolder(folder).slice(0, -KEPT_LOGS)) remove(join(folder, name));
  const file = join(folder, `${Date.now().toString(36)}${crypto.randomUUID().slice(0, 4)}.log`);
  return orUndefined(() => (writePrivate(file, output), file));
}

/** Cargo stops at the first test program that fails, which would hide those after it. */
function toTheEnd(command: string): string {
  return command.replace(/^cargo (?:\+\S+ )?test(?!\S|.*--no-fail-fast)/, "$& --no-fail-fast");
}
