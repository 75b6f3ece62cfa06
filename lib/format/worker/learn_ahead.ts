import type { Baseline } from "./format_near.ts";
import {
  formatText,
  isLarge,
  optionsFor,
  type Prettier,
  splittablePrinter,
} from "./format_text.ts";
import type { Settings } from "./protocol.ts";
import type { NodeModules } from "./watch_reads.ts";

/** The few of the likely files that are large, but small enough to learn within seconds. */
export function worthLearning({ fs }: NodeModules, { likely }: Settings): string[] {
  return likely.filter((path) => {
    const size = fs.statSync(path, { throwIfNoEntry: false })?.size ?? 0;
    return isLarge(size / 4) && size < 800_000;
  }).slice(0, 3);
}

/** Sends the worker a baseline for each such file. It has a thread of its own, so no edit waits. */
export async function learnAhead(node: NodeModules, prettier: Prettier, settings: Settings) {
  for (const path of worthLearning(node, settings)) {
    const options = await optionsFor(prettier, path);
    const text = node.fs.readFileSync(path, "utf8");
    if (!splittablePrinter(prettier, options, text)) continue;
    const baselines = new Map<string, Baseline>();
    await (await formatText(prettier, options, text, baselines).catch(() => undefined))?.learn?.();
    for (const entry of baselines) node.worker_threads.parentPort?.postMessage(entry);
  }
}
