import { dim } from "@std/fmt/colors";
import { basename } from "@std/path";
import { type LoggedEntry, readLog } from "../../state/log.ts";
import { oneLine } from "../../text/wording.ts";
import { table } from "./table.ts";

/** The last `count` entries that `wanted` accepts, oldest first. */
export function newestEntries(count: number, wanted: (entry: LoggedEntry) => boolean) {
  const entries: LoggedEntry[] = [];
  for (const entry of readLog()) if (wanted(entry) && entries.push(entry) === count) break;
  return entries.reverse();
}

export function logLines(entries: LoggedEntry[], { withProject = false, indent = "" } = {}) {
  const rows = entries.map(({ time, project, type, message }) => [
    dim(localTime(Date.parse(time))),
    ...withProject ? [basename(project ?? "-")] : [],
    type,
    oneLine(String(message)),
  ]);
  return table(rows, { indent });
}

/** As `2027-01-02 15:04:05`. */
export function localTime(ms: number): string {
  const shifted = new Date(ms - new Date(ms).getTimezoneOffset() * 60_000);
  return shifted.toJSON()?.slice(0, 19).replace("T", " ") ?? "";
}
