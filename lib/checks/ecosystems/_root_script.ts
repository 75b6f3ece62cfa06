// How a script at the root of a JavaScript workspace relates to the scripts of its members.
import { isCodeFile, isTestFile } from "../../catalog/file_kinds.ts";
import { findFile } from "../_find_file.ts";
import type { Folder } from "../_folder.ts";
import type { FoundCheck } from "./_ecosystem.ts";
import type { Scripts } from "./_scripts.ts";
import { sideEffectOf } from "./_side_effects.ts";

export interface Member {
  place: Folder;
  scripts: Scripts;
  /** Its checks, each with the name of its script. */
  scriptOf: Map<FoundCheck, string>;
}

/** Runs a script in each member. */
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
const RUNNER = /^(cross-env |\w+=\S* |npx |(npm|pnpm|yarn|bun) (run |exec )|(pnpm|yarn) )+/;
/** The parts of a shell loop over the members. */
const LOOP = /^(for|do|done|\(?cd|exit|npm)$/;
/** Tools that look at every folder below the one that they run in. */
const SWEEPER =
  /^(vitest|jest|node --test|bun test|eslint|biome|oxlint|tsc)( (run|check|lint|ci))?(?= |$)/;
const SETTINGS: Record<string, RegExp> = {
  test: /^(vite|vitest|jest)\.(config|workspace)\./,
  lint: /^(eslint\.config\.|\.eslintrc|biome\.json|\.oxlintrc)/,
};

/** Records in `whole` and in the members' checks which of them can stand for which. */
export function relateToMembers(top: Member, whole: FoundCheck, members: Member[]): void {
  const root = top.place;
  const commands = workOf(top, whole);
  const fanOuts = commands.filter((command) => FAN_OUT.test(command));
  const parts = members.flatMap((member) =>
    [...member.scriptOf].filter(([{ kind }]) => kind === whole.kind)
      .map(([check, script]) => ({ member, check, script }))
  );
  for (const { member, check, script } of parts) {
    const isCalled = fanOuts.some((c) => wordsOf(c).includes(script) && !ONLY_SOME.test(c));
    if (isCalled || commands.some((command) => sweeps(root, command, member, check))) {
      check.partOf = { folder: whole.folder, run: whole.run };
    }
  }

  if (!fanOuts.length) {
    if (whole.kind === "test" && hasOwnTests(root)) return;
    const tools = commands.map(toolOf).filter((tool) => !LOOP.test(tool));
    whole.standIns = parts.filter(({ member, check }) =>
      tools.every((tool) => workOf(member, check).map(toolOf).includes(tool))
    ).map(({ check }) => check.folder);
    return;
  }

  const words = fanOuts.flatMap(wordsOf);
  const calledIn = ({ scripts }: Member) => scripts.names.filter((name) => words.includes(name));
  const called = [...new Set(parts.map(({ script }) => script))].filter((s) => words.includes(s));
  const onlyCalls = (command: string) =>
    FAN_OUT.test(command) &&
    called.some((script) =>
      wordsOf(command).includes(script) && !buildsFirst(root, command, script)
    );
  whole.isSum = commands.every(onlyCalls) &&
    parts.every(({ member, check, script }) =>
      check.insteadOf || calledIn(member).every((name) => name === script)
    );
  const effect = !whole.isSum &&
    sideEffectOf(members.flatMap((m) => calledIn(m).flatMap((name) => m.scripts.commandsOf(name))));
  if (!effect) return;
  Object.assign(whole, { run: "", insteadOf: whole.run, skip: `\`${whole.run}\` ${effect}` });
}

function wordsOf(command: string): string[] {
  return command.split(/[\s"'=,]+/).filter(Boolean);
}

function toolOf(command: string): string {
  return command.split(" ")[0];
}

/** The commands of a check that do something themselves, without what only starts them. */
function workOf({ scripts }: Member, { commands = [] }: FoundCheck): string[] {
  return commands.map((command) => FAN_OUT.test(command) ? command : command.replace(RUNNER, ""))
    .filter((work, index) =>
      !work.startsWith("echo ") && (work === commands[index] || !scripts.names.includes(work))
    );
}

function hasOwnTests(root: Folder): boolean {
  const isTest = (path: string) => isTestFile(path) && isCodeFile(path);
  return findFile(root, isTest, (below) => below.has("package.json")) !== undefined;
}

/** Such a task runner has to do the running. It skips unchanged packages by itself. */
function buildsFirst(root: Folder, command: string, script: string): boolean {
  if (!/\bturbo\s/.test(command)) return /\b(nx|lerna)\s/.test(command) && root.has("nx.json");
  const tasks = (root.read("turbo.json") + root.read("turbo.jsonc")).split("}");
  return tasks.some((task) => task.includes(`${script}"`) && /"dependsOn":\s*\[\s*"/.test(task));
}

/** Whether the root's command surely does what the member's does, with the same tool. */
function sweeps(root: Folder, command: string, member: Member, part: FoundCheck): boolean {
  const [call, program] = command.match(SWEEPER) ?? [];
  const own = workOf(member, part);
  if (!call || !own.length || !own.every((each) => each.match(SWEEPER)?.[1] === program)) {
    return false;
  }
  const [top] = member.place.pathFrom(root).split("/");
  const reachesAll = (word: string) => [".", top].includes(word.replace(/^\.\/|\/\*.*|\/$/g, ""));
  const places = wordsOf(command.slice(call.length)).filter((word) => !word.startsWith("-"));
  if (program === "tsc") {
    const included = root.read("tsconfig.json").match(/"include":\s*\[([^\]]*)/)?.[1] ?? "";
    return !places.length && wordsOf(included).some(reachesAll);
  }
  if (places.length && !places.some(reachesAll)) return false;

  const settingsIn = (folder: Folder) => folder.namesLike(SETTINGS[part.kind] ?? SETTINGS.lint);
  const shared = part.kind === "test" ? settingsIn(root).map((file) => root.read(file)) : [];
  if (program === "jest" && /"jest":\s*\{/.test(root.read("package.json"))) return false;
  const projects = shared.flatMap((text) => text.match(/(?<=\bprojects: *\[)[^\]]*/) ?? []);
  if (projects.some((list) => list.includes(`${top}/*`) && !list.includes("!"))) return true;
  return !shared.length && !settingsIn(member.place).length;
}
