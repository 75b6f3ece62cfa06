import { basename, join, relative } from "@std/path";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import { exists, foldersUp, isFolder, listFolder, readText } from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";
import { parsePlan, type Plan } from "./parse_plan.ts";

export interface PlanFile {
  /** Such as `01-02`. */
  id: string;
  path: string;
  summaryPath: string;
  /** It has a summary, whose self-check did not fail. */
  finished: boolean;
}

export type LoadedPlan = PlanFile & Plan;

export interface OrderedPlan extends LoadedPlan {
  /** The unfinished plans that it depends on, in this phase or another. */
  waitsFor: PlanFile[];
  /** Dependencies that name no plan. */
  unknown: string[];
}

export interface Phase {
  /** Without padding, such as `2.1`. */
  number: string;
  /** As the folder spells it, such as `02.1`. */
  padded: string;
  slug: string;
  /** The slug in words. */
  name: string;
  folder: string;
  plans: PlanFile[];
}

/** Digits, an optional letter and optional decimals, as in `01`, `02.1` and `12A`. */
const PHASE_NUMBER = /^\d+(?:[a-z](?![a-z]))?(?:\.\d+)*/i;
const LEADING_ZEROS = /(?<!\d)0+(?=\d)/g;

/** The nearest `.planning` folder, from `cwd` up to the project's `root`. */
export function findPlanning(cwd: string, root: string): string {
  const planning = foldersUp(cwd, root).map((folder) => join(folder, ".planning")).find(isFolder);
  if (!planning) {
    throw new UserError(`There is no .planning folder in ${cwd}. Plan the project first.`);
  }
  if (!exists(join(planning, "ROADMAP.md"))) {
    throw new UserError(`${planning} has no ROADMAP.md. Write the project's roadmap first.`);
  }
  return planning;
}

/** The phases in `phases/`, in order. */
export function currentPhases(planning: string): Phase[] {
  return phasesIn(join(planning, "phases"));
}

/** The phases that the roadmap names. One that is not planned yet has no folder. */
export function roadmapNumbers(planning: string): string[] {
  const roadmap = readText(join(planning, "ROADMAP.md")) ?? "";
  return [...roadmap.matchAll(/^(?:#+|[-*] \[ \]) +\**Phase (\S+)/gim)]
    .flatMap(([, text]) => phaseNumberOf(text) ?? []);
}

/** Finds a phase by its number or folder. Archived milestones come last, newest first. */
export function findPhase(planning: string, wanted: string): Phase {
  const name = withoutPrefix(basename(wanted));
  const number = /^[\d.]+[a-z]?[\d.]*$/i.test(name) ? phaseNumberOf(name) : undefined;
  const archives = listFolder(join(planning, "milestones")).map(({ name }) => name)
    .filter((name) => name.endsWith("-phases")).sort(byNumber).reverse();
  for (const place of ["phases", ...archives.map((name) => join("milestones", name))]) {
    const found = phasesIn(join(planning, place))
      .filter((phase) => phase.number === number || withoutPrefix(basename(phase.folder)) === name);
    if (found.length > 1) {
      const names = found.map(({ folder }) => basename(folder)).join(" and ");
      throw new UserError(`Phase "${wanted}" is ambiguous: give one of the folders ${names}`);
    }
    if (found[0]?.plans.length) return found[0];
    if (found.length) {
      throw new UserError(`Cannot run phase "${wanted}": ${found[0].folder} has no PLAN.md files`);
    }
  }
  const known = currentPhases(planning).map(({ number }) => number).join(", ") || "none";
  throw new UserError(
    `Cannot run phase "${wanted}": no folder in .planning/phases has that number (there: ${known})`,
  );
}

export function loadPlan(file: PlanFile): LoadedPlan {
  try {
    const text = readText(file.path, MAX_CONFIG_BYTES);
    if (text === undefined) throw new UserError("it is unreadable, or over 1 MB");
    if (text.includes("\0")) throw new UserError("it is not UTF-8 text");
    return { ...file, ...parsePlan(text) };
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    throw new UserError(`Cannot read ${relative(Deno.cwd(), file.path)}: ${error.message}`);
  }
}

function phasesIn(parent: string): Phase[] {
  return listFolder(parent).flatMap(({ name }): Phase[] => {
    const [number, folder] = [phaseNumberOf(withoutPrefix(name)), join(parent, name)];
    if (!number || !isFolder(folder)) return [];
    const [, padded, slug] = withoutPrefix(name).match(/^([^-_ ]+).?(.*)$/s)!;
    const words = slug.replace(/[-_]/g, " ").replace(/(?<=^| )\p{L}/gu, (c) => c.toUpperCase());
    return [{ number, padded, slug, name: words, folder, plans: plansIn(folder, padded) }];
  }).sort((a, b) => byNumber(a.number, b.number));
}

/** A phase's name without the word "phase" or a project code, as in `SHOP-02-cart`. */
function withoutPrefix(name: string): string {
  return name.replace(/^phase[ -]?/i, "").replace(/^[A-Z][A-Z\d_]*-(?=\d)/, "");
}

function plansIn(folder: string, phase: string): PlanFile[] {
  const names = listFolder(folder).map(({ name }) => name);
  return names.flatMap((name) => {
    const match = name.match(/^([^.].*-)?PLAN\.md$/i);
    if (!match) return [];
    const summary = `${match[1] ?? ""}SUMMARY.md`;
    const existing = names.find((other) => other.toLowerCase() === summary.toLowerCase());
    const summaryPath = join(folder, existing ?? summary);
    const finished = !!existing && !/^#+ *Self-Check\W*FAILED/im.test(readText(summaryPath) ?? "");
    const id = match[1]?.slice(0, -1) ?? phase;
    return [{ id, path: join(folder, name), summaryPath, finished }];
  }).sort((a, b) => byNumber(a.id, b.id));
}

/** Puts a phase's unfinished plans in running order: by dependency, then wave, then name. */
export function orderPlans(plans: LoadedPlan[], phase: Phase, all: Phase[]): OrderedPlan[] {
  const known = [phase, ...all].flatMap(({ plans }) => plans);
  // Planners write `01-02`, `1-2`, `01-02-PLAN.md`, and `02` within a phase.
  const named = (name: string) =>
    [name, `${phase.number}-${name}`].map(plainId)
      .map((wanted) => known.find(({ id }) => plainId(id) === wanted)).find(Boolean);
  const isAmong = (list: PlanFile[]) => (file: PlanFile) => list.some((p) => p.path === file.path);

  const waiting = plans.map((plan): OrderedPlan => ({
    ...plan,
    waitsFor: plan.dependsOn.flatMap((name) => named(name) ?? [])
      .filter((file) => !file.finished || isAmong(plans)(file)),
    unknown: plan.dependsOn.filter((name) => !named(name)),
  })).sort((a, b) => a.wave - b.wave);
  const ordered: OrderedPlan[] = [];
  while (waiting.length) {
    const next = waiting.findIndex(({ waitsFor }) => !waitsFor.some(isAmong(waiting)));
    if (next < 0) {
      const ids = waiting.map(({ id }) => id).join(", ");
      throw new UserError(`Cannot order the plans ${ids}: their depends_on form a cycle`);
    }
    ordered.push(...waiting.splice(next, 1));
  }
  return ordered;
}

function plainId(name: string): string {
  return name.toLowerCase().replace(/-plan(\.md)?$/, "").replace(LEADING_ZEROS, "");
}

/** The number that `text` starts with, spelled one way: `02.10-fix` gives `2.10`. */
export function phaseNumberOf(text: string): string | undefined {
  return text.match(PHASE_NUMBER)?.[0].toUpperCase().replace(LEADING_ZEROS, "");
}

/** Orders by the numbers in a name: 2, 2.1, 2.2, 2.10, 2A, 3. */
export function byNumber(a: string, b: string): number {
  const [left, right] = [a, b].map((name) => name.replace(/\d+/g, (n) => n.padStart(12, "0")));
  return left < right ? -1 : left > right ? 1 : 0;
}
