import { join, relative } from "@std/path";
import type { HookContext } from "../../model/gates.ts";
import { isInside } from "../../system/files.ts";
import { rootFolder } from "../../system/folder.ts";
import { gitFields } from "../../system/git.ts";
import { chooseFormatter } from "../choose_formatter.ts";
import { isListening, startWorker, workerFor } from "./process.ts";

const RECENT_FILES = ["log", "-30", "--format=", "--name-only", "--no-renames", "-z"];
const MAX_LIKELY_FILES = 500;

/** Starts the project's formatter worker ahead of the first edit. It never throws. */
export async function warmUp({ project, config, session }: HookContext<"prompt">): Promise<void> {
  const { root, gitFolder } = project;
  const folder = isInside(root, session.launchFolder) ? relative(root, session.launchFolder) : "";
  const choice = await chooseFormatter(rootFolder(root), config.format.use, join(folder, "a.ts"));
  const worker = choice?.optedIn && workerFor(root, choice);
  if (!worker || await isListening(worker.socket)) return;
  const signal = AbortSignal.timeout(200);
  const recent = gitFolder ? await gitFields(root, RECENT_FILES, { signal }).catch(() => []) : [];
  const likely = [...new Set(recent)].filter((path) => /\.[cm]?[jt]sx?$/.test(path));
  await startWorker(worker, likely.slice(0, MAX_LIKELY_FILES).map((path) => join(root, path)));
}
