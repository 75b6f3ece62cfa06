import { join, resolve } from "@std/path";
import type { Gate } from "../lib/model/gates.ts";
import { exists, isInside } from "../lib/system/files.ts";

const options = {
  plans: ["PLAN_*.md"],
  notes: ["docs/brain", "docs/notes", "notes"],
  text: "{plan} is finished. Record what was decided and learned in {notes}.",
};

export const remindNotes: Gate<"stop", typeof options> = {
  id: "remind-notes",
  on: "stop",
  description: "Reminds you to record notes when a plan is finished, where the project keeps them",
  severity: "warning",
  reminder: true,
  options,
  async check(context) {
    const { project: { root }, turn, options: { plans, notes, text } } = context;
    const folder = notes.find((name) => exists(join(root, name)));
    if (!folder) return [];
    const isNote = (path: string) => isInside(resolve(root, folder), join(root, path));
    const { matchesAny } = await import("../lib/text/matches_any.ts");
    const isPlan = matchesAny(plans);
    if (turn.changes.some(({ path }) => isNote(path) && !isPlan(path))) return [];
    const { changedTexts } = await import("../lib/weakening/changed_texts.ts");
    const plan = (await changedTexts(context, isPlan))
      .find(({ before, after }) => isFinished(after) && !isFinished(before));
    if (!plan) return [];
    const message = text.replaceAll("{plan}", () => plan.path).replaceAll("{notes}", () => folder);
    return [{ message, once: "remind-notes" }];
  },
};

/** Its status says so, or it has boxes and all are ticked. */
function isFinished(plan: string): boolean {
  if (/^\W{0,6}status\W{1,9}(done|completed?|finished)\b/im.test(plan)) return true;
  const boxes = plan.match(/(?<=^[ \t]{0,20}(?:[-*+]|\d{1,4}\.) \[)[ xX](?=\])/gm);
  return boxes !== null && !boxes.includes(" ");
}
