import { basename } from "@std/path";
import { UserError } from "../system/user_error.ts";

/** Which events and log entries count. */
export interface StatsFilter {
  /** In milliseconds since 1970. */
  since?: number;
  /** The path of a project's main checkout, or the name of that folder. */
  project?: string;
}

const MINUTES_IN: Record<string, number> = { m: 1, h: 60, d: 24 * 60, w: 7 * 24 * 60 };
const AGE = /^(\d{1,5}) ?(m|min|minutes?|h|hours?|d|days?|w|weeks?)(?: ago)?$/i;
const DATE = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d\S*))?$/;

export function isOfProject(path: string, { project }: StatsFilter): boolean {
  return project === undefined || project === path || project === basename(path);
}

/** The moment that `text` names, in milliseconds since 1970. A date is in local time. */
export function parseSince(text: string): number {
  const daysBack = ["today", "yesterday"].indexOf(text.toLowerCase());
  if (daysBack >= 0) return new Date().setHours(-24 * daysBack, 0, 0, 0);
  const [, count, unit] = AGE.exec(text) ?? [];
  if (unit) return Date.now() - Number(count) * MINUTES_IN[unit[0].toLowerCase()] * 60_000;

  const [, day = "", clock = "00:00"] = DATE.exec(text) ?? [];
  const time = Date.parse(`${day}T${clock}`);
  // The parser would take February 30 for a day in March.
  if (day && !isNaN(time) && new Date(day).toJSON().startsWith(day)) return time;
  throw new UserError(
    `Cannot read --since "${text}": expected an age such as 12h, 7d or 2w, or a date such as 2026-03-01`,
  );
}
