import { isCodeFile } from "../lib/catalog/languages/mod.ts";
import type { Gate } from "../lib/model/gates.ts";
import { addedMatches } from "../lib/weakening/added_matches.ts";
import { changedTexts } from "../lib/weakening/changed_texts.ts";

export const noTodoComments: Gate<"stop"> = {
  id: "no-todo-comments",
  on: "stop",
  description: "Points out the TODO comments that this turn added",
  severity: "warning",
  optIn: true,
  async check(context) {
    const search = { pattern: /\b(TODO|FIXME)\b.{0,80}/g, within: "comments" } as const;
    return addedMatches(await changedTexts(context, isCodeFile), search)
      .map(({ file, line, found }) => ({
        file,
        line,
        rule: "todo",
        message: `Left to do: ${found}`,
      }));
  },
};
