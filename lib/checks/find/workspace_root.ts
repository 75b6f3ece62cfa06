// How a script at the root of a workspace relates to the scripts of its members.
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { findFile, isTestFile } from "../../catalog/paths.ts";
import { settingsFile } from "../../catalog/tools/_settings.ts";
import type { Check } from "../../model/checks.ts";
import { effectOf } from "../../scripts/effects.ts";
import { resolveCommand, type Step, workOf } from "../../scripts/resolve.ts";
import { Folder, topFolderOf } from "../../system/folder.ts";
import { unfit } from "./choose_scripts.ts";
import type { FoundPackage } from "./found.ts";

/** A member's check, with the name of its script. */
interface Part {
  member: FoundPackage;
  check: Check;
  script: string;
}

/** Records in `whole` and in the members' checks which of them can stand for which. */
export function relateToMembers(root: FoundPackage, whole: Check, members: FoundPackage[]): void {
  const top = root.place;
  const work = workOf(resolveCommand(whole.run, top).steps);
  const workIn = ({ member, check }: Part) => workOf(resolveCommand(check.run, member.place).steps);
  const fanOuts = work.flatMap(({ fanOut }) => fanOut ?? []);
  const parts = members.flatMap((member) =>
    [...member.byScript].filter(([, { kind }]) => kind === whole.kind)
      .map(([script, check]): Part => ({ member, check, script }))
  );
  for (const part of parts) {
    const isCalled = fanOuts.some(({ scripts, onlySome }) =>
      !onlySome && scripts.includes(part.script)
    );
    if (isCalled || work.some((step) => sweeps(step, part.member.place, () => workIn(part)))) {
      part.check.partOf = { folder: whole.folder, run: whole.run };
    }
  }

  if (!fanOuts.length) {
    if (whole.kind === "test" && hasOwnTests(root)) return;
    // A shell loop over the members calls their scripts, which cannot be followed from here.
    const programs = work.filter(({ tool }) => !tool?.fansOut).map(({ args }) => args[0]);
    whole.standIns = parts.filter((part) =>
      programs.every((program) => workIn(part).some(({ args }) => args[0] === program))
    ).map(({ check }) => check.folder);
    return;
  }

  const calledIn = ({ scripts }: FoundPackage) =>
    scripts?.names.filter((name) => fanOuts.some((fanOut) => fanOut.scripts.includes(name))) ?? [];
  const onlyCallsParts = ({ fanOut }: Step) =>
    fanOut && !fanOut.buildsFirst && parts.some(({ script }) => fanOut.scripts.includes(script));
  whole.isSum = work.every(onlyCallsParts) &&
    parts.every(({ member, check, script }) =>
      check.insteadOf || calledIn(member).every((name) => name === script)
    );
  const effect = !whole.isSum &&
    effectOf(
      members.flatMap((member) =>
        calledIn(member).flatMap((name) =>
          resolveCommand(member.scripts!.invoke(name), member.place).steps
        )
      ),
    );
  if (effect) Object.assign(whole, unfit(whole.run, effect));
}

function hasOwnTests({ place, ecosystem }: FoundPackage): boolean {
  const isPackage = (below: Folder) => below.namesLike(ecosystem.manifests).length > 0;
  return !!findFile(place, (path) => isTestFile(path) && isCodeFile(path), isPackage);
}

/** Whether a step at the root surely does all the work of a member's check, with the same tool. */
function sweeps({ tool, rest, folder }: Step, member: Folder, membersWork: () => Step[]): boolean {
  if (!tool?.sweeps || !member.lineage.includes(folder)) return false;
  const own = membersWork();
  if (!own.length || own.some((step) => step.tool !== tool)) return false;
  const top = topFolderOf(member.pathFrom(folder));
  const places = rest.filter((word, index) =>
    !word.startsWith("-") && (index > 0 || /[./]/.test(word) || folder.has(word))
  );
  if (places.length && !places.some((place) => [".", top].includes(topFolderOf(place)))) {
    return false;
  }
  return tool.sweeps === true ? !settingsFile(tool, member) : tool.sweeps(folder, member);
}
