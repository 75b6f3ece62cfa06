import { join, resolve } from "@std/path";
import type { HookContext } from "../../model/gates.ts";
import type { ToolUse, Tree } from "../../model/turn.ts";
import { changedAt, realPath } from "../../system/files.ts";
import { isEntryOf, toolsInTurn } from "../../turn/journal.ts";
import { readSnapshot } from "../../turn/snapshot.ts";
import { changesBetween, readTree } from "../../turn/tree.ts";

const AFTER_A_CD = /^(?:cd +([\w./@-]+|'[^']+'|"[^"$`\\]+") *&& *)?(.*)$/s;

/** Remembers the result when the agent has run a check's exact command in the check's folder. */
export async function noteAgentRun(context: HookContext<"after-tool">, text: string) {
  const { event, session, project, signal } = context;
  const snapshot = readSnapshot(context);
  const [, place = ".", typed] = text.trim().match(AFTER_A_CD)!;
  const command = canonical(typed);
  const candidates = snapshot?.checks?.flatMap((check) => [check, { ...check, ...check.partOf }])
    .filter(({ run }) => canonical(run) === command);
  if (!snapshot?.tree || !candidates?.length) return;

  // After a `cd`, the agent reports the new folder, so the one before the call counts.
  const tools = toolsInTurn(session);
  const start = tools.findLast((use) => use.phase === "started" && isEntryOf(use, text));
  const folder = start && realPath(resolve(start.cwd, place.replace(/^["']|["']$/g, "")));
  const check = candidates.find((check) => resolve(project.root, check.folder) === folder);
  if (!start || !check || !ranAlone(start, tools)) return;

  const tree = await readTree(project.root, signal).catch(() => undefined);
  if (!tree || await changedDuring(context, start.at, [snapshot.tree, tree], tools)) return;
  const { noteFinished, rememberResult } = await import("./results.ts");
  const finishedAt = Date.now();
  const status = event.succeeded ? "passed" : "failed";
  const ms = finishedAt - start.at;
  if (event.succeeded) noteFinished(project, check, ms);
  rememberResult(project, check, tree, { status, by: "agent", finishedAt, ms });
}

/** Spellings that run the same thing with the same exit status. */
function canonical(command: string): string {
  return command.trim().replace(/ +2>&1$/, "").replace(/^CI=(true|1) +/, "").replace(/ +/g, " ")
    .replace(/^(npm|pnpm|yarn) run(?:-script)? test$|^(p?npm) t$/, "$1$2 test")
    .replace(/^(pnpm|yarn) run (?=\S+$)/, "$1 ")
    .replace(/^(python3? -m |uv run |(\.\/)?\.?venv\/bin\/)(?=(pytest|ruff|mypy|pyright)\b)/, "");
}

/** A rename, or a file put back as it was committed, leaves no time that would give it away. */
function ranAlone(start: ToolUse, tools: ToolUse[]): boolean {
  return tools.slice(tools.indexOf(start))
    .every(({ kind, command }) => kind === "read" || command === start.command);
}

/** The tree was not read before the command, so the times of the files have to tell. */
async function changedDuring(
  { project: { root } }: HookContext<"after-tool">,
  startedAt: number,
  [baseline, tree]: Tree[],
  tools: ToolUse[],
): Promise<boolean> {
  const changes = await changesBetween(root, baseline, tree).catch(() => undefined);
  if (!changes) return true;
  const paths = [...changes, ...tree.files].map(({ path }) => join(root, path));
  return [...paths, ...tools.flatMap((use) => use.files ?? [])]
    .some((file) => changedAt(file) > startedAt);
}
