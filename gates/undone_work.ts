import { readReported } from "../lib/checks/reported.ts";
import type { Gate } from "../lib/model/gates.ts";
import { listed } from "../lib/text/wording.ts";

const STASHES = /\bgit\b[^\n;&|]*\bstash\b(?! +(list|show|pop|apply|drop))/;

export const undoneWork: Gate<"stop"> = {
  id: "undone-work",
  on: "stop",
  description: "Tells you of work that the agent stashed or undid after it was blocked",
  severity: "warning",
  check(context) {
    const { baseline, changes, tools } = context.turn;
    const remaining = new Set(changes.map(({ path }) => path));
    const undone = readReported(context).paths.filter((path) => !remaining.has(path));
    if (!baseline || !undone.length) return [];
    const lastStash = tools.findLast(({ command = "" }) =>
      /\bstash (pop|apply)\b/.test(command) || STASHES.test(command)
    );
    const how = lastStash && !/\bstash (pop|apply)\b/.test(lastStash.command!)
      ? "stashed"
      : "undid";
    return [{
      notice: `after it was blocked, the agent ${how} its changes to ${listed(undone, 5)}.`,
    }];
  },
};
