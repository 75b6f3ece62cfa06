import type { Gate } from "../lib/model/gates.ts";
import { vanishedWork } from "./lost_work/mod.ts";
import { noConsoleLog } from "./no_console_log.ts";
import { noTodoComments } from "./no_todo_comments.ts";
import { remindNotes } from "./remind_notes.ts";
import { requireCommit } from "./require_commit.ts";
import { requireLint, requireTests } from "./require_run.ts";
import { stopScripts } from "./stop_scripts.ts";
import { verify } from "./verify/mod.ts";
import { weakenedChecks } from "./weakened_checks.ts";

/** The gates that run at a stop only when the turn changed something. */
export const ON_CHANGE: Gate[] = [
  vanishedWork,
  verify,
  weakenedChecks,
  requireTests,
  requireLint,
  noConsoleLog,
  noTodoComments,
  stopScripts,
  requireCommit,
  remindNotes,
];
