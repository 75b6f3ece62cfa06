import { orUndefined } from "../../system/files.ts";
import type { Folder } from "../_folder.ts";
import type { FoundCheck } from "./_ecosystem.ts";
import { type Fields, fieldsOf, textsOf } from "./_json.ts";

const MAX_FOLDERS = 5000;

/** Runs a script in each member of a workspace. */
const FAN_OUT = new RegExp(
  [
    /\bnpm\b.* (--workspaces?|-ws?)\b/,
    /\bpnpm\b.* (-r|--recursive|recursive|--filter|-F)\b/,
    /\byarn workspaces?\b/,
    /\bbun\b.* (--filter|-F|--workspaces)\b/,
    /\b(turbo|lerna run|nx run-many|wsrun)\s/,
  ].map(({ source }) => source).join("|"),
);
const ONLY_SOME =
  /\s(--filter|-F|--workspace|-w|workspace|--scope|--since|--\w+clude|--affected)\b/;
/** Tools that look at every folder below the one that they run in. */
const SWEEPER =
  /^(vitest|jest|node --test|bun test|eslint|biome|oxlint)(?: (?:run|check|lint|ci))?(?= |$)/;

/** The folders that an npm, yarn, bun or pnpm workspace declares. */
export async function membersOf(folder: Folder, manifest: Fields): Promise<Folder[]> {
  const declared = textsOf(fieldsOf(manifest.workspaces).packages ?? manifest.workspaces);
  if (folder.has("pnpm-workspace.yaml")) {
    const { parse } = await import("@std/yaml");
    const settings = orUndefined(() => parse(folder.read("pnpm-workspace.yaml")));
    declared.push(...textsOf(fieldsOf(settings).packages));
  }
  const globs = declared.map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/+$/, ""));
  const included = globs.filter((glob) => glob && !glob.startsWith("!"));
  if (!included.length) return [];

  const { default: picomatch } = await import("picomatch");
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  const isMember = picomatch(included, { ignore });
  const leadsToMember = picomatch(
    included.flatMap((glob) =>
      glob.split("/").map((_, index, parts) => parts.slice(0, index + 1).join("/") || glob)
    ),
  );
  const within = ({ path }: Folder) => path.slice(folder.path ? folder.path.length + 1 : 0);
  return [...folder.walk(MAX_FOLDERS, (below) => leadsToMember(within(below)))].slice(1)
    .filter((below) => isMember(within(below)) && below.has("package.json") && !below.has(".git"));
}

export function fansOut(command: string): boolean {
  return FAN_OUT.test(command);
}

export function wordsOf(command: string): string[] {
  return command.split(/[\s"'=,]+/);
}

/** Records which of the members' checks, each with its script's name, the root's `whole` runs. */
export function relate(folder: Folder, whole: FoundCheck, parts: Map<FoundCheck, string>): void {
  // A command that only calls another script does no work of its own.
  const commands = (whole.commands ?? [])
    .filter((command) => fansOut(command) || !/^(npm|pnpm|yarn|bun) (run )?[\w:-]+$/.test(command));
  const calls = (command: string, script: string) =>
    fansOut(command) && wordsOf(command).includes(script);
  const scripts = [...new Set(parts.values())];
  const isSum = commands.length > 0 &&
    commands.every((c) => scripts.some((s) => calls(c, s) && !buildsFirst(folder, c, s)));

  for (const [part, script] of parts) {
    const swept = commands.length === 1 && sweeps(folder, commands[0], part);
    const called = commands.some((command) => calls(command, script) && !ONLY_SOME.test(command));
    if (swept || called) part.partOf = { folder: whole.folder, run: whole.run };
    if (swept) whole.role = "sweep";
  }
  if (isSum) whole.role = "sum";
}

/** Such a task runner has to do the running. It skips unchanged packages by itself. */
function buildsFirst(folder: Folder, command: string, script: string): boolean {
  if (!/\bturbo\s/.test(command)) return /\b(nx|lerna)\s/.test(command) && folder.has("nx.json");
  const tasks = (folder.read("turbo.json") + folder.read("turbo.jsonc")).split("}");
  return tasks.some((task) => task.includes(`${script}"`) && /"dependsOn":\s*\[\s*"/.test(task));
}

/** Whether the root's command surely does what the member's does, with the same tool. */
function sweeps(folder: Folder, command: string, part: FoundCheck): boolean {
  const [call, program] = command.match(SWEEPER) ?? [];
  const own = part.commands ?? [];
  if (!call || !own.length || !own.every((c) => c.match(SWEEPER)?.[1] === program)) return false;
  const top = part.folder.slice(folder.path ? folder.path.length + 1 : 0).split("/")[0];
  const words = wordsOf(command.slice(call.length)).filter(Boolean);
  const reachesAll = (word: string) => [".", top].includes(word.replace(/^\.\/|\/\*.*|\/$/g, ""));
  if (words.some(reachesAll)) return true;
  if (words.some((word) => !word.startsWith("-"))) return false;
  const settings = part.kind === "test" ? folder.namesLike(/^(vite|vitest|jest)\.config\./) : [];
  return settings.every((file) => folder.read(file).includes(`${top}/*`));
}
