import { join } from "@std/path";
import type { HookContext } from "../model/gates.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { projectStatePath, readRecord, writeRecord } from "../state/records.ts";
import { readText, remove } from "../system/files.ts";
import { tryGit } from "../system/git.ts";
import { nameFor } from "../system/hash.ts";
import { clip, oneLine } from "../text/wording.ts";
import { looksSecret } from "./_secrets.ts";
import { type Honcho, withdraw } from "./honcho.ts";

/** Where work stood at the last stop. Each worktree has its own, since it has its own branch. */
interface ProjectContext {
  text: string;
  /** The session that saved it. */
  session?: string;
}

const INSTRUCTION_FILES = ["CLAUDE.md", ".claude/CLAUDE.md", "AGENTS.md", "GEMINI.md"];
const MAX_LINE_CHARS = 200;
const MAX_CONTEXT_CHARS = 2000;
const GIT_DEADLINE_MS = 1000;

const MAX_WORK_LINES = 5;

const LABEL = "(?:(?:active|current) " +
  "(?:work|features?|sprint|tasks?|focus|phase|milestone|plan|epic|story)|" +
  "(?:work )?in[ -]progress|(?:currently )?working on|" +
  "(?:feature|sprint|tarefa|trabalho|fase) (?:ativ[ao]|atual)|em andamento)";
const CODE_OR_COMMENT = /```[^]*?(?:```|$)|<!--[^]*?(?:-->|$)/g;
const HEADING = new RegExp(`^[^a-z]*${LABEL}(?: ?[/&(].*)?:?$`, "i");
const FIELD = new RegExp(`^[^a-z]*${LABEL} ?[:|—–-] ?[^\\s|]`, "i");

const fileOf = ({ root }: Project) => projectStatePath(root, "context.json");
const keyOf = ({ root }: Project) => ({ scope: `project-context-${nameFor(root)}`, id: "latest" });

export async function saveContext({ project, session }: HookContext, honcho?: Honcho) {
  const text = await describe(project);
  const changed = text !== (readRecord<ProjectContext>(fileOf(project))?.text ?? "");
  writeRecord(fileOf(project), { text, session: session.id } satisfies ProjectContext);
  if (!changed) return;
  const key = keyOf(project);
  const saved = new Date().toISOString();
  honcho?.enqueue(text ? { save: { ...key, text, saved } } : { delete: key });
  await honcho?.send();
}

export async function readContext(
  project: Project,
  honcho?: Honcho,
): Promise<ProjectContext | undefined> {
  const local = readRecord<ProjectContext>(fileOf(project));
  if (local || !honcho) return local;
  const newest = await honcho.newest(keyOf(project));
  return newest && { text: clip(newest.text, MAX_CONTEXT_CHARS) };
}

export function forgetContext(project: Project, honcho?: Honcho): void {
  remove(fileOf(project));
  withdraw([keyOf(project)], honcho);
}

async function describe({ root, gitFolder }: Project): Promise<string> {
  const work = INSTRUCTION_FILES
    .map((name) => activeWork(readText(join(root, name), MAX_CONFIG_BYTES) ?? ""))
    .find((lines) => lines.length);
  const commits = gitFolder && await tryGit(
    root,
    ["log", "-3", "--no-show-signature", "--no-color", "--format=%h %s"],
    { signal: AbortSignal.timeout(GIT_DEADLINE_MS) },
  );
  return [...section("Active work", work), ...section("Last commits", commits?.split("\n"))]
    .join("\n");
}

function section(title: string, lines: string[] = []): string[] {
  const safe = lines.map((line) => clip(oneLine(line), MAX_LINE_CHARS))
    .filter((line) => line && !looksSecret(line));
  return safe.length ? [`${title}:`, ...safe.map((line) => `- ${line}`)] : [];
}

/** The lines of an instructions file that name the work in hand, under a heading or as a field. */
export function activeWork(markdown: string): string[] {
  const prose = markdown.replace(/\r\n?/g, "\n").replace(CODE_OR_COMMENT, "");
  const found: string[] = [];
  let sectionDepth: number | undefined;
  for (const line of prose.split("\n")) {
    const depth = /^#*/.exec(line)![0].length;
    const text = line.replaceAll("**", "").replace(/^\s*(?:#+|[-*+>]|\d+\.)\s/, "").trim();
    if (depth && depth <= (sectionDepth ?? 0)) sectionDepth = undefined;
    // A label that is no heading has only the paragraph below it.
    if (sectionDepth === Infinity && !text && found.length) sectionDepth = undefined;
    if (HEADING.test(text) && !FIELD.test(text)) sectionDepth = depth || Infinity;
    else if (FIELD.test(text) || sectionDepth && !/^[\s|:=_-]*$|^\[x\]/i.test(text)) {
      found.push(text);
    }
  }
  return found.slice(0, MAX_WORK_LINES);
}
