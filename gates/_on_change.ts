import type { Gate } from "../lib/types.ts";
import { noConsoleLog } from "./no_console_log.ts";
import { noTodoComments } from "./no_todo_comments.ts";
import { remindNotes } from "./remind_notes.ts";
import { requireCommit } from "./require_commit.ts";
import { requireLint } from "./require_lint.ts";
import { requireTests } from "./require_tests.ts";
import { stopScripts } from "./stop_scripts.ts";
import { verify } from "./verify.ts";
import { weakenedChecks } from "./weakened_checks.ts";

/** The gates that run at a stop only when the turn changed something. */
export const ON_CHANGE: Gate[] = [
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
