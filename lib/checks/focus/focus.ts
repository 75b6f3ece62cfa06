// Limits a check to the part that a change is likely to have broken.
import { basename, relative } from "@std/path";
import { ecosystemNamed } from "../../catalog/ecosystems/mod.ts";
import { languageOf } from "../../catalog/languages/mod.ts";
import { DOCUMENT } from "../../catalog/markdown.ts";
import { isForeign, isManifest, isTestFile } from "../../catalog/paths.ts";
import { LOADING_SETTING } from "../../catalog/tools/_focusing.ts";
import { TOOLS } from "../../catalog/tools/mod.ts";
import type { ArgumentEdit, Focus } from "../../catalog/types.ts";
import type { Check, Coverage } from "../../model/checks.ts";
import type { Change } from "../../model/turn.ts";
import { kindOf, type Step, stepKey, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { rewrite } from "../../scripts/rewrite.ts";
import { programOf } from "../../shell/words.ts";
import { Folder, holds } from "../../system/folder.ts";
import { gitFields } from "../../system/git.ts";
import type { Found } from "../find/found.ts";
import { partOf } from "../label.ts";
import { liesAmongCode, readsMarkdown } from "../select/markdown_use.ts";
import { ImportGraph } from "./reach.ts";

/** Reading more source files than this would take longer than it saves. */
const MAX_FILES = 20_000;
/** A part that is larger than this share of the whole saves too little to be run twice. */
const MAX_SHARE = 0.8;
/** A path or a module's name, as settings and command lines give them. */
const NAMED_FILE = /[\w@.-]*\w(?:[./][\w@-]+)+/g;

export interface Wanted {
  changes: Change[];
  /** Files that run in any case, such as those that failed last time. */
  files: string[];
  /** The text that each of these files had before its change, where that is known. */
  textsBefore(changes: Change[]): Promise<(string | null | undefined)[]>;
}

/** One step's share of a focused check. */
interface Part extends Coverage {
  step: Step;
  edit: ArgumentEdit | "omit";
}

/** The part of `check` that covers what is wanted. Undefined when there is a doubt, or no gain. */
export async function focusOn(
  check: Check,
  asked: Wanted,
  found: Found,
): Promise<Check | undefined> {
  const { root } = found;
  const work = workOf(stepsOfCheck(check, root));
  const steps = work.filter(({ tool }) => tool?.focus);
  const wanted = { ...asked, changes: withoutDocuments(asked.changes, work) };
  if (!steps.length || check.inCopy || !wanted.changes.every((one) => isPlain(one, check))) {
    return undefined;
  }
  const listing = ["ls-files", "-zco", "--exclude-standard", "--deduplicate"];
  const files = (await gitFields(root.absolute(), listing)).filter((file) => !isForeign(file));
  if (files.length > MAX_FILES) return undefined;
  const parts = (await Promise.all(steps.map((step) => shareOf(step, wanted, files, check, found))))
    .flatMap((part) => part ?? []);
  if (!parts.length) return undefined;

  const partFor = (step: Step) => parts.find((part) => stepKey(part.step) === stepKey(step));
  const run = rewrite(
    check.run,
    root.at(check.folder),
    (step) => !!partFor(step),
    (step) => partFor(step)?.edit,
  );
  const [{ files: count, of, noun }] = parts.toSorted((a, b) =>
    Number(isTests(b.step)) - Number(isTests(a.step))
  );
  return run === undefined ? undefined : partOf(check, run, { files: count, of, noun });
}

/** A note in the docs beside a change of code widens nothing: tests that read files run anyway. */
function withoutDocuments(changes: Change[], work: Step[]): Change[] {
  const code = changes.filter(({ path }) => !DOCUMENT.test(path) || liesAmongCode(path));
  return code.length && !readsMarkdown(work) ? code : changes;
}

/** Source that is still there, in the check's own folder, and configures nothing. */
function isPlain({ path, status }: Change, check: Check): boolean {
  const modules = languageOf(path)?.modules;
  return status !== "deleted" && holds(check.folder, path) && !!modules && !isManifest(path) &&
    !modules.isShared.test(path) && !isSettings(path);
}

function isSettings(path: string, tools = TOOLS): boolean {
  return tools.some(({ settings }) => settings?.some(({ file }) => file.test(basename(path))));
}

function isTests(step: Step): boolean {
  return kindOf(step) === "test";
}

async function shareOf(step: Step, wanted: Wanted, files: string[], check: Check, found: Found) {
  const { folder, rest } = step;
  const local = (path: string) => relative(folder.absolute(), found.root.absolute(path));
  const focus = await step.tool!.focus!(rest, folder, programOf(step.args));
  if (!focus || !wanted.changes.every(({ path }) => languageOf(path) === focus.language)) {
    return undefined;
  }
  const all = files.filter((file) => holds(folder.path, file) && focus.takes(local(file)));
  // What lies among the tests and is none may be read by any of them.
  const isSupport = ({ path }: Change) => isTestFile(path) && !all.includes(path);
  if (isTests(step) && wanted.changes.some(isSupport)) return undefined;
  const reached = isTests(step) && wanted.changes.length
    ? await reachedBy(wanted, { step, focus, files, check }, found)
    : new Set(wanted.changes.map(({ path }) => path));
  if (!reached) return undefined;

  const isWanted = (file: string) => reached.has(file) || wanted.files.includes(file);
  const chosen = all.filter(isWanted);
  if (chosen.length >= all.length * MAX_SHARE) return undefined;
  const edit = chosen.length
    ? focus.edit(chosen.map(local), all.filter((file) => !isWanted(file)).map(local))
    : "omit";
  const noun = isTests(step) ? "test file" : "file";
  return { step, edit, files: chosen.length, of: all.length, noun } satisfies Part;
}

interface Runner {
  step: Step;
  focus: Focus;
  files: string[];
  check: Check;
}

/** Undefined when the changes reach the runner's settings or set-up, and so every test. */
async function reachedBy(
  { changes, textsBefore }: Wanted,
  { step, focus, files, check }: Runner,
  { root, packages }: Found,
) {
  const ecosystem = ecosystemNamed(check.ecosystem);
  const aliases = await Promise.all(
    step.folder.lineage.map((above) => ecosystem?.aliasesIn?.(above) ?? []),
  );
  const own = files.filter((file) => holds(check.folder, file) || !file.includes("/"));
  const graph = new ImportGraph(root, own, focus.language.modules!, {
    aliases: aliases.flat(),
    packages,
  });
  const texts = focus.language.modules!.statementsIn ? await textsBefore(changes) : [];
  const reached = graph.reachedBy(new Map(changes.map(({ path }, at) => [path, texts[at] ?? ""])));

  const settings = own.filter((file) => isSettings(file, [step.tool!]));
  const named = [
    ...filesNamedIn(
      step.rest.filter((word) => !focus.takes(word)).join(" "),
      step.folder.pathOf("-"),
      graph,
    ),
    ...settings.flatMap((file) => filesNamedIn(runnersPart(step, root, file), file, graph)),
  ].filter((file) => !focus.takes(relative(step.folder.absolute(), root.absolute(file))));
  return [...settings, ...named].some((file) => reached.has(file)) ? undefined : reached;
}

function runnersPart({ tool }: Step, root: Folder, path: string): string {
  const { part = String } = tool!.settings!.find(({ file }) => file.test(basename(path)))!;
  return part(root.read(path)).match(LOADING_SETTING)?.join("\n") ?? "";
}

function filesNamedIn(text: string, from: string, graph: ImportGraph): string[] {
  return (text.match(NAMED_FILE) ?? [])
    .flatMap((name) => [`./${name}`, name, name.replaceAll(".", "/")])
    .flatMap((path) => graph.resolve({ path, isGuess: true }, from) ?? []);
}
