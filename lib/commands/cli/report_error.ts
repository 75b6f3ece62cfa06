import { VERSION } from "../../model/version.ts";
import { log } from "../../state/log.ts";
import { messageOf, UserError } from "../../system/user_error.ts";

/** Returns one line for the person. The trace of a bug goes to the log. */
export function reportError(error: unknown): string {
  if (error instanceof UserError) return error.message;
  const trace = error instanceof Error && error.stack || messageOf(error);
  log({ type: "error", message: `${trace}\ngate ${VERSION}, Deno ${Deno.version.deno}` });
  return `${messageOf(error)} (the trace is in gate log --all)`;
}
