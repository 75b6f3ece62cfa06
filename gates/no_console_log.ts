import { languageOf } from "../lib/catalog/languages/mod.ts";
import type { Gate } from "../lib/model/gates.ts";
import { addedMatches } from "../lib/weakening/added_matches.ts";
import { changedTexts } from "../lib/weakening/changed_texts.ts";

export const noConsoleLog: Gate<"stop"> = {
  id: "no-console-log",
  on: "stop",
  description: "Blocks a stop while a console.log that this turn added is there",
  severity: "critical",
  optIn: true,
  async check(context) {
    const isScript = (path: string) => languageOf(path)?.syntax === "javascript";
    const search = { pattern: /\bconsole *\??\. *log\b/g, within: "code" } as const;
    return addedMatches(await changedTexts(context, isScript), search).map(({ file, line }) => (
      { file, line, rule: "console-log", message: "Remove this console.log before you finish." }
    ));
  },
};
