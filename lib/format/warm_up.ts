import { join } from "@std/path";
import type { HookContext } from "../model/gates.ts";
import { isInside } from "../system/files.ts";
import { gitFields } from "../system/git.ts";
import { Surroundings } from "./_surroundings.ts";
import { isListening, startWorker, workerFor } from "./_worker_process.ts";
import { chooseFormatter } from "./choose_formatter.ts";

const RECENT_FILES = ["log", "-30", "--format=", "--name-only", "--no-renames", "-z"];
const MAX_LIKELY_FILES = 500;

/** Starts the project's formatter worker ahead of the first edit. It never throws. */
export async function warmUp({ project, config, session }: HookContext<"prompt">): Promise<void> {
  const { root, gitFolder } = project;
  const file = join(isInside(root, session.launchFolder) ? session.launchFolder : root, "a.ts");
  const choice = await chooseFormatter(new Surroundings(root), config.format.use, file, () => "");
  const worker = choice?.optedIn && workerFor(root, choice);
  if (!worker || await isListening(worker.socket)) return;
  const signal = AbortSignal.timeout(200);
  const recent = gitFolder ? await gitFields(root, RECENT_FILES, { signal }).catch(() => []) : [];
  const likely = [...new Set(recent)].filter((path) => /\.[cm]?[jt]sx?$/.test(path));
  await startWorker(worker, likely.slice(0, MAX_LIKELY_FILES).map((path) => join(root, path)));
}
