// What the checks that ran did not look at, so that their pass says nothing of it.
import { ecosystemNamed } from "../catalog/ecosystems/mod.ts";
import { isCodeFile, languageOf } from "../catalog/languages/mod.ts";
import { isTestFile } from "../catalog/paths.ts";
import type { Language } from "../catalog/types.ts";
import type { CheckResult, Gap } from "../model/checks.ts";
import type { Change } from "../model/turn.ts";
import { stepsOfCheck, workOf } from "../scripts/resolve.ts";
import { statOf } from "../system/files.ts";
import { Folder, holds } from "../system/folder.ts";
import { tryGit } from "../system/git.ts";
import { listed } from "../text/wording.ts";
import type { Found, FoundPackage } from "./find/found.ts";

/** `changes` are the agent's. */
export async function gapsOf(changes: Change[], results: CheckResult[], found: Found) {
  const present = changes.filter(({ status }) => status !== "deleted");
  const stale = await Promise.all(
    found.packages.map((one) => staleBuildOf(one, present, results, found)),
  );
  return [
    ...unreadLanguages(present, results, found.root).map((language): Gap => ({
      text:
        `no check here reads ${language}, so those changes are not verified. gate init can add one.`,
      isLasting: true,
    })),
    ...stale.flatMap((text): Gap[] => text ? [{ text }] : []),
  ];
}

/** A command of the person's own, or a program that gate does not know, may read anything. */
function unreadLanguages(changes: Change[], results: CheckResult[], root: Folder): string[] {
  const languages = new Set(changes.flatMap(({ path }) => languageOf(path) ?? []));
  const isRead = (language: Language) => ({ check }: CheckResult) =>
    !check.detected || ecosystemNamed(check.ecosystem)?.language === language ||
    workOf(stepsOfCheck(check, root)).some(({ tool }) =>
      !tool || tool.detect?.in.language === language ||
      !ecosystemNamed(check.ecosystem)?.language && !tool.detect
    );
  return results.length
    ? [...languages].filter((language) => !results.some(isRead(language))).map(({ name }) => name)
    : [];
}

/** Packages that load a changed one through its ignored build were checked against its old code. */
async function staleBuildOf(
  { name, place, ecosystem }: FoundPackage,
  changes: Change[],
  results: CheckResult[],
  { root, packages }: Found,
): Promise<string | undefined> {
  const sources = changes.map(({ path }) => path).filter((path) =>
    place.path && holds(place.path, path) && isCodeFile(path) && !isTestFile(path)
  );
  const users = packages.filter(({ needs, folder }) =>
    sources.length && needs?.includes(name!) &&
    results.some(({ check, status }) => check.folder === folder && status === "passed")
  );
  if (!users.length) return undefined;
  const timeOf = (path: string) => statOf(root.absolute(path))?.mtime?.getTime();
  const changedAt = Math.max(...sources.map((path) => timeOf(path) ?? 0));
  const entries = ecosystem.entriesOf?.(place).map((path) => place.pathOf(path)).filter(timeOf);
  // A build that has run since may have left some of its files as they were.
  if (!entries?.length || entries.some((path) => timeOf(path)! >= changedAt)) return undefined;
  const ignored = await tryGit(root.absolute(), ["check-ignore", "--", ...entries]);
  const folders = listed(users.map(({ folder }) => folder || "the root"), 3);
  return ignored?.split("\n").length === entries.length
    ? `${entries[0]} is older than this change to ${name}, so the checks in ${folders} ` +
      "may have seen its old code. Build it, then run gate."
    : undefined;
}
