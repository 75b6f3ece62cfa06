import { basename } from "@std/path";
import type { HookContext } from "../model/gates.ts";
import { run } from "../system/run.ts";
import { which } from "../system/which.ts";
import { clip } from "../text/wording.ts";

const APPLE_SCRIPT = [
  "on run argv",
  "display notification (item 2 of argv) with title (item 1 of argv)",
  "end run",
].flatMap((line) => ["-e", line]);

/** Shows a desktop notification, where the machine has a program for it. */
export async function notifyPerson({ project, config }: HookContext, text: string): Promise<void> {
  if (!config.notify) return;
  const title = `gate: ${basename(project.root)}`;
  const body = clip(text.replaceAll("\0", ""), 300);
  const command = which("notify-send")
    ? ["notify-send", "--", title, asPlainText(body)]
    : which("osascript") && ["osascript", ...APPLE_SCRIPT, title, body];
  if (command) await run(command, { cwd: "/", signal: AbortSignal.timeout(2000) });
}

/** notify-send reads backslash escapes in a body, and its servers read markup. */
function asPlainText(body: string): string {
  return body.replaceAll("\\", "\\\\").replaceAll("&", "&amp;").replaceAll("<", "&lt;");
}
