import { basename, resolve } from "@std/path";
import type { ToolCall } from "../../lib/model/events.ts";
import type { Gate } from "../../lib/model/gates.ts";
import { mayMatter } from "../../lib/shell/may_matter.ts";
import { exists, isInside, linkStatOf } from "../../lib/system/files.ts";

const LOST_WORK = {
  id: "lost-work",
  description: "Denies discarding work that is not the session's, and saves what is discarded",
  severity: "critical",
} as const;

const guard: Gate<"before-tool"> = {
  ...LOST_WORK,
  on: "before-tool",
  guard: true,
  check(context) {
    const { event: { tool, cwd }, session, project } = context;
    const isNewPlace = tool.kind !== "read" && project.trusted && project.gitFolder &&
      !isInside(project.root, session.launchFolder) &&
      !exists(session.projectPath(project.root, "snapshot.json"));
    if (!mayDestroy(tool, cwd) && !isNewPlace) return [];
    return import("./judge.ts").then((m) => m.judgeLostWork(context));
  },
};

/** A shell command that the person types can start a turn with no prompt. */
const atStarts = (["session-start", "prompt"] as const).map((
  on,
): Gate<"session-start" | "prompt"> => ({
  ...LOST_WORK,
  on,
  check: (context) => import("./turns.ts").then((m) => m.noteTurnStart(context)),
}));

export const lostWork: Gate[] = [guard, ...atStarts];

export const vanishedWork: Gate<"stop"> = {
  ...LOST_WORK,
  on: "stop",
  check: (context) => import("./turns.ts").then((m) => m.reportVanished(context)),
};

function mayDestroy(tool: ToolCall, cwd: string): boolean {
  // Git usually ignores a `.env`, so it is not among the files that are saved at a prompt.
  if (tool.kind === "edit") {
    return tool.edits.some((e) => e.deleted || basename(e.path).startsWith(".env"));
  }
  if (tool.kind !== "shell") return false;
  const { command } = tool;
  if (mayMatter(command)) return true;
  return command.includes("git ") &&
    command.replace(/\\\n|['"\\]/g, "").split(/[;&|\n()]/).some((part) => {
      const words = part.trim().split(/\s+/);
      const [name, ...rest] = words.slice(words.findIndex((word) => word.endsWith("git")) + 1);
      return gitMayDiscard(
        name,
        rest,
        command.includes("cd ") || command.includes("pushd ") ? undefined : cwd,
      );
    });
}

/** The subcommands that `mayMatter` takes for harmless, in the forms that are not. */
function gitMayDiscard(name: string, words: string[], folder?: string): boolean {
  const hasFlag = (pattern: RegExp) => words.some((word) => pattern.test(word));
  const mayBeFile = (word: string) =>
    word[0] !== "-" && (!folder || /[*?:~]/.test(word) || !!linkStatOf(resolve(folder, word)));
  switch (name) {
    case "restore":
      return true;
    case "reset":
      return hasFlag(/^--(ha|me)/);
    case "stash":
      return !["list", "show"].includes(words[0]);
    case "branch":
    case "switch":
      return hasFlag(/^-\w*[Df]|^--(force|discard)/);
    case "checkout":
      return hasFlag(/^-\w*[fp]|^--(force|pat|$)/) ||
        !words.includes("-b") && words.some(mayBeFile);
  }
  return false;
}
