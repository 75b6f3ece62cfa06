import { withLock } from "../lib/state/with_lock.ts";
import { readText, statOf } from "../lib/system/files.ts";
import { hash } from "../lib/system/hash.ts";
import { filesAt, SOURCES } from "./_bundle.ts";
import { ROOT } from "./_steps.ts";
import { compile } from "./compile.ts";

const BINARY = `${ROOT}/dist/gate`;
const STAMP = `${BINARY}.built-from`;
const LONGEST_BUILD_MS = 600_000;

/** Compiles dist/gate, unless this function has already made it from the sources as they are. */
export function ensureBuilt(): Promise<void> {
  // Test files run in parallel, and each of them asks.
  return withLock(`${BINARY}.lock`, AbortSignal.timeout(LONGEST_BUILD_MS), async () => {
    const sources = [...SOURCES, "scripts"].flatMap(filesAt)
      .map((path) => [path, readText(`${ROOT}/${path}`)]);
    const digest = await hash(JSON.stringify([Deno.version.deno, sources]));
    const stamp = () => `${digest} ${statOf(BINARY)?.mtime?.getTime()}`;
    if (readText(STAMP) === stamp()) return;
    await compile(`${ROOT}/main.ts`, BINARY);
    await Deno.writeTextFile(STAMP, stamp());
  });
}
