import { findProject } from "../project/find_project.ts";
import { UserError } from "../system/user_error.ts";
import type { Command } from "./cli/command.ts";
import { logLines, newestEntries } from "./cli/log_lines.ts";

export const command: Command = {
  summary: "Show what gate has decided and formatted here",
  flags: {
    limit: { value: "N", help: "How many entries to show (40)" },
    all: { help: "Include every project, and errors that belong to none" },
    json: { help: "Print one JSON object a line" },
  },
  run(_args, { limit = "40", all, json }) {
    if (!/^[1-9]\d*$/.test(String(limit))) {
      throw new UserError(`Cannot show "${limit}" entries: --limit takes a whole number above 0`);
    }
    const { root } = findProject(Deno.cwd());
    const entries = newestEntries(Number(limit), ({ project }) => !!all || project === root);
    if (json) entries.forEach((entry) => console.log(JSON.stringify(entry)));
    else if (entries.length) console.log(logLines(entries, { withProject: !!all }));
    else console.log(all ? "Nothing is logged." : `Nothing is logged for ${root}. Try --all.`);
  },
};
