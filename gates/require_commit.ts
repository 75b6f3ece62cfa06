import type { Gate } from "../lib/model/gates.ts";

export const requireCommit: Gate<"stop"> = {
  id: "require-commit",
  on: "stop",
  description: "Blocks a stop while this turn's changes are not committed",
  severity: "critical",
  optIn: true,
  check({ turn }) {
    const uncommitted = new Set(turn.tree?.files.map(({ path }) => path));
    return turn.changes.filter(({ path }) => uncommitted.has(path))
      .map(({ path }) => ({ message: `Commit your change to ${path} before you finish.` }));
  },
};
