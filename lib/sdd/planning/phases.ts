import { basename, dirname, join, relative } from "@std/path";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import {
  exists,
  foldersUp,
  isFolder,
  listFolder,
  orUndefined,
  readText,
} from "../../system/files.ts";
import { UserError } from "../../system/user_error.ts";
import { Markdown } from "./_markdown.ts";
import { parsePlan, type Plan } from "./parse_plan.ts";
import { byNumber, LEADING_ZEROS, phaseNumberOf, readRoadmap, standingOf } from "./roadmap.ts";

export interface PlanFile {
  /** Such as `01-02`. */
  id: string;
  path: string;
  summaryPath: string;
  /** It has a summary that is not blocked or halted, and whose self-check did not fail. */
  finished: boolean;
  /** Its summary says that it was stopped on purpose. */
  halted: boolean;
  /** Another plan has taken its work over, so it neither runs nor counts. */
  superseded: boolean;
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
  /** The archived milestone that holds it, such as `v1.0`. */
  archive?: string;
}

/** `01-02-PLAN.md`, or in the folder `plans/` also `PLAN-02-cart.md`. */
const PLAN_NAME =
  /^(?:[^./][^/]*-)?PLAN\.md$|^plans\/(?:[^.].*-)?PLAN-(\d+).*(?<!-OUTLINE|\.pre-bounce)\.md$/i;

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

/** Finds a phase by its number or folder. Archived milestones come last, newest first. */
export function findPhase(planning: string, wanted: string): Phase {
  const name = withoutPrefix(basename(wanted));
  const number = /^[\d.]+[a-z]?[\d.]*$/i.test(name) ? phaseNumberOf(name) : undefined;
  const archives = listFolder(join(planning, "milestones")).map(({ name }) => name)
    .filter((name) => name.endsWith("-phases")).sort(byNumber).reverse();
  const places = ["phases", ...archives.map((name) => join("milestones", name))];
  const named = places.filter((place) => basename(place) === basename(dirname(wanted)));
  for (const place of named.length ? named : places) {
    const found = phasesIn(join(planning, place))
      .filter((phase) => phase.number === number || withoutPrefix(basename(phase.folder)) === name);
    if (found.length > 1) {
      const names = found.map(({ folder }) => basename(folder)).join(" and ");
      throw new UserError(`Phase "${wanted}" is ambiguous: give one of the folders ${names}`);
    }
    const [phase] = found;
    if (!phase) continue;
    if (number && !named.length && sharesNumber(planning, phase)) {
      throw new UserError(
        `Cannot run phase "${wanted}": the roadmap has it open, and it is not planned yet. ` +
          `For the archived one, name its folder: ${relative(planning, phase.folder)}`,
      );
    }
    if (phase.plans.length) return phase;
    throw new UserError(`Cannot run phase "${wanted}": ${phase.folder} has no PLAN.md files`);
  }
  const known = currentPhases(planning).map(({ number }) => number).join(", ") || "none";
  throw new UserError(
    `Cannot run phase "${wanted}": no folder in .planning/phases has that number (there: ${known})`,
  );
}

/** Whether the phase is archived, and its number now stands for another. */
export function sharesNumber(planning: string, { archive, number }: Phase): boolean {
  if (!archive) return false;
  return standingOf(readRoadmap(planning), number) === "open" ||
    currentPhases(planning).some((phase) => phase.number === number);
}

/** The phase with its plans as they are now. */
export function reread(phase: Phase): Phase {
  return { ...phase, plans: plansIn(phase.folder, phase.padded) };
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
    const archive = basename(parent).match(/^(.+)-phases$/)?.[1];
    return [{ number, padded, slug, name: words, folder, archive, plans: plansIn(folder, padded) }];
  }).sort((a, b) => byNumber(a.number, b.number));
}

/** A phase's name without the word "phase" or a project code, as in `SHOP-02-cart`. */
function withoutPrefix(name: string): string {
  return name.replace(/^phase[ -]?/i, "").replace(/^[A-Z][A-Z\d_]*-(?=\d)/, "");
}

function plansIn(folder: string, phase: string): PlanFile[] {
  const names = ["", "plans/"].flatMap((inner) =>
    listFolder(join(folder, inner)).map(({ name }) => inner + name)
  );
  const documentAt = (path: string) => new Markdown(readText(path, MAX_CONFIG_BYTES) ?? "");
  const statusIn = (document: Markdown) => document.frontField("status")?.toLowerCase();
  return names.flatMap((name) => {
    const match = name.match(PLAN_NAME);
    if (!match) return [];
    const usual = name.replace(/PLAN(?=\.md$|-\d)/i, "SUMMARY");
    const existing = names.find((other) => other.toLowerCase() === usual.toLowerCase());
    const [path, summaryPath] = [name, existing ?? usual].map((file) => join(folder, file));
    const summary = documentAt(summaryPath);
    const status = statusIn(summary);
    const failed = summary.prose.some(({ text }) => /^#+ *Self-Check\W*FAILED/i.test(text));
    return {
      id: match[1] ? `${phase}-${match[1]}` : name.replace(/-?PLAN\.md$/i, "") || phase,
      path,
      summaryPath,
      finished: !!existing && !failed && status !== "blocked" && status !== "halted",
      halted: status === "halted",
      superseded: statusIn(documentAt(path)) === "superseded",
    };
  }).sort((a, b) => byNumber(a.id, b.id));
}

export function isOpen({ finished, superseded }: PlanFile): boolean {
  return !finished && !superseded;
}

/** Puts a phase's unfinished plans in running order: by dependency, then wave, then name. */
export function orderPlans(plans: LoadedPlan[], phase: Phase, all: Phase[]): OrderedPlan[] {
  const known = [phase, ...all].flatMap(({ plans }) => plans);
  // Planners write `01-02`, `1-2`, `01-02-PLAN.md`, and `02` within a phase.
  const named = (name: string) =>
    [name, `${phase.number}-${name}`].map(plainId)
      .map((wanted) => known.find(({ id }) => plainId(id) === wanted)).find(Boolean);
  const isAmong = (list: PlanFile[]) => (file: PlanFile) => list.some((p) => p.path === file.path);

  const allNamed = (names: string[]) => names.flatMap((name) => named(name) ?? []);
  const hasHalt = known.some(({ halted }) => halted);

  /** A halt holds up all that rests on it, even through a plan that is finished. */
  function awaitedBy({ dependsOn }: Plan): PlanFile[] {
    const direct = allNamed(dependsOn);
    const reached = new Set(direct);
    for (const file of hasHalt ? reached : []) {
      const further = orUndefined(() => loadPlan(file).dependsOn) ?? [];
      for (const earlier of allNamed(further)) reached.add(earlier);
    }
    return [...reached].filter((file) => isOpen(file) && (file.halted || direct.includes(file)));
  }

  const waiting = plans.map((plan): OrderedPlan => ({
    ...plan,
    waitsFor: awaitedBy(plan),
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
