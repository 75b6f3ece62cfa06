import type { Decision, HookEvent } from "../model/events.ts";
import { DEADLINE_MARGIN_SECONDS, hookTimeout } from "../model/limits.ts";
import { appendInstallPath } from "../state/install_path.ts";
import { sessionOf } from "./_context.ts";
import { beforeTool } from "./before_tool.ts";

/** Decides one event, loading only the handler that it needs. */
export async function handleEvent(event: HookEvent): Promise<Decision> {
  appendInstallPath();
  const session = sessionOf(event);
  const signal = AbortSignal.timeout((hookTimeout(event.kind) - DEADLINE_MARGIN_SECONDS) * 1000);
  const call = { session, signal };
  switch (event.kind) {
    case "before-tool":
      return beforeTool(event, call);
    case "after-tool":
      return (await import("./after_tool.ts")).afterTool(event, call);
    case "prompt":
      return (await import("./prompt.ts")).prompt(event, call);
    case "stop":
      return (await import("./stop.ts")).stop(event, call);
    case "wake":
      return (await import("./_follow_up.ts")).wake(event, call);
    case "session-start":
      return (await import("./session_start.ts")).sessionStart(event, call);
    case "force-exit":
      return (await import("./force_exit.ts")).forceExit(event, call);
    case "subagent-stop":
      return (await import("./subagent_stop.ts")).subagentStop(event, call);
    case "notification":
      return (await import("./notification.ts")).notification(event, call);
    case "session-end":
      return (await import("./session_end.ts")).sessionEnd(event, call);
  }
}
