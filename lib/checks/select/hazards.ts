// What a check's tests do beyond the checkout, where its commands do not show it.
import { dirname, relative } from "@std/path";
import {
  CODE_SIGNS,
  type CodeSign,
  DATABASE_SIGN,
  DATABASE_VARIABLE,
  SETS_UP,
  SLOW_SUITE,
  TEST_DATABASE_SIGN,
} from "../../catalog/hazards.ts";
import { isCodeFile, languageOf } from "../../catalog/languages/mod.ts";
import { isTestFile } from "../../catalog/paths.ts";
import { pathsAmong } from "../../catalog/tools/_selecting.ts";
import type { Hazard } from "../../catalog/types.ts";
import type { Check } from "../../model/checks.ts";
import { search } from "../../project/search_text.ts";
import { kindOf, stepsOfCheck, workOf } from "../../scripts/resolve.ts";
import { withStepEdited } from "../../scripts/rewrite.ts";
import { Folder, holds } from "../../system/folder.ts";

/** Test code, and the files that set a suite up. */
const TEST_CODE = ["*test*", "*spec*", "*e2e*", "*setup*"].map((glob) => `:(icase)${glob}`);

interface Sighting {
  hazard: Hazard;
  file: string;
}

/** The checks, with each that would reach beyond the checkout made safer or else left out. */
export async function withoutHazards(checks: Check[], root: Folder): Promise<Check[]> {
  const isSuspect = (check: Check) =>
    check.detected && check.kind === "test" && !check.skip && !check.isAskedFor;
  if (!checks.some(isSuspect)) return checks;
  const usesDatabase = checks.some((check) => namesDatabase(root.at(check.folder)));
  const signs = [...CODE_SIGNS, ...usesDatabase ? [DATABASE_SIGN] : []];
  const matches = await search(root.absolute(), signs.flatMap(({ words }) => words), TEST_CODE)
    .catch(() => []);
  const sightings = matches
    .filter(({ path }) => isCodeFile(path) && (isTestFile(path) || SETS_UP.test(path)))
    .flatMap(({ path: file, line }) =>
      signs.filter((sign) => shows(sign, line)).map(({ hazard }): Sighting => ({ hazard, file }))
    );
  if (!sightings.length) return checks;
  return Promise.all(checks.map(async (check) => {
    if (!isSuspect(check)) return check;
    const own = sightings.filter(({ file }) => holds(check.folder, file));
    const isShielded = own.some(isOfDatabase) && await hasTestDatabase(check, root);
    return madeSafe(check, own.filter((one) => !isShielded || !isOfDatabase(one)), root);
  }));
}

function madeSafe(check: Check, sightings: Sighting[], root: Folder): Check {
  const reachedBy = (one: Check) => sightings.filter(({ file }) => reaches(one, file, root));
  const reached = reachedBy(check);
  if (!reached.length) return check;
  const [{ hazard, file }] = reached;
  const leftOut = check.leftOut ?? { run: check.run, reason: `${hazard} (see ${file})` };
  const base = { ...check, leftOut, partOf: undefined, narrowed: undefined };
  const quick = check.quickRuns?.map((run) => ({ ...base, run, omitsSlowSuites: true }))
    .find((sibling) => !reachedBy(sibling).length);
  const run = quick?.run ?? avoiding(check, [...new Set(reached.map((one) => one.file))], root);
  return run
    ? { ...base, run }
    : { ...base, run: "", skip: `\`${leftOut.run}\` ${leftOut.reason}` };
}

/** The check's command, told to pass over these files. */
function avoiding(check: Check, files: string[], root: Folder): string | undefined {
  const [step, ...others] = workOf(stepsOfCheck(check, root)).filter((each) =>
    kindOf(each) === "test"
  );
  const add = !others.length &&
    step?.tool?.avoiding?.(
      files.map((file) => relative(step.folder.absolute(), root.absolute(file))),
      step.folder,
    );
  return add
    ? withStepEdited(check.run, root.at(check.folder), step, { drop: [], add })
    : undefined;
}

/** Whether the check may run a file. Only paths on its command line, and names, rule that out. */
export function reaches(check: Check, file: string, root: Folder): boolean {
  const language = languageOf(file);
  if (language?.runsOnRequest?.(file, root.read(file))) {
    return stepsOfCheck(check, root).some(({ rest }) =>
      rest.some((word) => /^-+tags|verify|ntegration/.test(word))
    );
  }
  if (check.omitsSlowSuites && SLOW_SUITE.test(file)) return false;
  return workOf(stepsOfCheck(check, root)).some(({ tool, rest, folder }) => {
    const own = tool?.language ?? tool?.detect?.in.language;
    if (tool?.kind && tool.kind !== "test" || own && own !== language) return false;
    const places = pathsAmong(rest, folder).map((path) =>
      folder.at(path.replace(/(\.{3}|\*).*/, "")).path
    );
    // Shared set-up applies to all that lies below its folder.
    return !tool?.kind || !places.length ||
      places.some((place) =>
        holds(place, file) ||
        !hasCases(file, root) && holds(dirname(file).replace(/^\.$/, ""), place)
      );
  });
}

function hasCases(file: string, root: Folder): boolean {
  const pattern = languageOf(file)?.testCase;
  return !!pattern && root.read(file).search(pattern) >= 0;
}

/** Whether test code would start containers, deploy or drive a browser. */
export function showsHazard(text: string): boolean {
  return CODE_SIGNS.some((sign) =>
    sign.words.some((word) => text.includes(word)) &&
    text.split("\n").some((line) => shows(sign, line))
  );
}

function shows({ words, line: pattern }: Omit<CodeSign, "hazard">, line: string): boolean {
  return words.some((word) => line.includes(word)) && pattern.test(line) &&
    !/^\s*(#|\/\/|\*)/.test(line);
}

function isOfDatabase({ hazard }: Sighting): boolean {
  return hazard === DATABASE_SIGN.hazard;
}

/** The databases that the environment and these files name. */
function databasesIn(folder: Folder, files: RegExp, env: Record<string, string> = {}): string[] {
  const lines = folder.lineage.flatMap((above) =>
    above.namesLike(files).flatMap((name) => above.read(name).split("\n"))
  );
  const assigned = lines.map((line) =>
    line.match(/^\s*(?:export )?(\w+) *= *["']?([^"'\s]*)/)?.slice(1) ?? []
  );
  return [...assigned, ...Object.entries(env)]
    .filter(([name = "", value]) => value && DATABASE_VARIABLE.test(name)).map((pair) =>
      pair.join("=")
    );
}

export function namesAnyDatabase(folder: Folder): boolean {
  return databasesIn(folder, /^\.env/, Deno.env.toObject()).length > 0;
}

function namesDatabase(folder: Folder): boolean {
  const named = databasesIn(folder, /^\.env(\.local|\.development)*$/, Deno.env.toObject());
  return named.length > 0 && !named.some((assignment) => /test|:memory:/i.test(assignment));
}

async function hasTestDatabase(check: Check, root: Folder): Promise<boolean> {
  const folder = root.at(check.folder);
  const env = Object.assign({}, ...stepsOfCheck(check, root).map((step) => step.env));
  if (!namesDatabase(folder) || databasesIn(folder, /^\.env\.test(ing)?(\.local)?$/, env).length) {
    return true;
  }
  const matches = await search(root.absolute(), TEST_DATABASE_SIGN.words, [check.folder || "."]);
  return matches.some(({ path, line }) => !path.startsWith(".") && shows(TEST_DATABASE_SIGN, line));
}
