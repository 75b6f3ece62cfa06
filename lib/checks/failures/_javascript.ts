// What the JavaScript test runners have in common.
import { join } from "@std/path";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import { listFolder, readText } from "../../system/files.ts";
import { type Failure, locate, type Place, placeOf } from "./_reader.ts";

const FRAME = /^\s*(?:at|❯) (?:.*(?::\d+:\d+\)?|\((?:<anonymous>|native|index \d+)\))(?: \{)?)$/;
const SOURCE_EXCERPT = /^ *(?:> *)?(?:\d+ ?)?\|(?: |$)/;
const CAUSE = /^\s*(?:\[cause\]|Caused by|Cause):/;

/** A test's failure, from the error that was printed for it. */
export function thrown(name: string, body: string[], test?: Place): Failure {
  const message: string[] = [];
  const detail: string[] = [];
  const frames: (Place | undefined)[] = [];
  for (const line of body) {
    if (FRAME.test(line)) frames.push(placeInFrame(line));
    else if (!SOURCE_EXCERPT.test(line)) {
      (frames.length && !CAUSE.test(line) ? detail : message).push(line);
    }
  }
  return { name, message, detail, ...locate(frames, test) };
}

function placeInFrame(line: string): Place | undefined {
  const frame = line.trim().replace(/ \{$/, "");
  if (frame.endsWith(")")) return placeOf(frame.slice(frame.indexOf(" (") + 2, -1));
  return placeOf(frame.replace(/^(?:at (?:async )?|❯ (?:[^\s/]+ )?)/, ""));
}

/** Whether a runner's settings tell it to stop at a failure, which its output may not show. */
export function bailsOut(folder: string, settings: RegExp): boolean {
  return listFolder(folder).filter(({ name }) => settings.test(name)).some(({ name }) =>
    /\bbail["']? ?:(?! ?(?:false|0))/.test(readText(join(folder, name), MAX_CONFIG_BYTES) ?? "")
  );
}
