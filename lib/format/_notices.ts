import type { HookContext } from "../model/gates.ts";
import { unknownFormatters } from "./choose_formatter.ts";
import type { Outcome } from "./format_files.ts";

/** What the person has to put right, each said once a session. */
export function noticesFor({ session, config }: HookContext, outcomes: Outcome[]): string[] {
  const missing = outcomes.filter(({ status, optedInBy }) => status === "missing" && optedInBy)
    .map(({ formatter, optedInBy }) =>
      `${optedInBy} calls for ${formatter}, which is not installed, so its files are not formatted.`
    );
  return [...unknownFormatters(config.format.use), ...new Set(missing)]
    .filter((notice) => session.once(notice));
}
