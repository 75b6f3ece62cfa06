import type { CheckKind, CheckResult } from "../lib/model/checks.ts";
import type { Finding, Gate, StopContext } from "../lib/model/gates.ts";
import { checksClaimed } from "../lib/text/claims.ts";
import { listed } from "../lib/text/wording.ts";
import { snapshotRoots } from "../lib/turn/snapshot.ts";

const MAX_DIGEST_CHARS = 2000;

export const claimedPass: Gate<"stop"> = {
  id: "claimed-pass",
  on: "stop",
  description: "Blocks a stop whose last message says that checks pass when they do not",
  severity: "critical",
  async check(context) {
    if (context.config.gates.verify?.enabled === false) return [];
    const kinds = checksClaimed(await context.event.readLastMessage?.() ?? "");
    return kinds.length ? await judgeClaim(kinds, context) : [];
  },
};

async function judgeClaim(kinds: CheckKind[], context: StopContext): Promise<Finding[]> {
  const { isChanged, project, session } = context;
  // Where the session works in several projects, the claim may be about another.
  if (!isChanged && snapshotRoots(session).length > 1) return [];
  const known = isChanged ? (await context.verification()).results : [];
  // The turn's own failures block by themselves.
  if (known.some(({ blame }) => blame?.fresh)) return [];
  const unknown = kinds.filter((kind) =>
    !known.some(({ check, status }) =>
      check.kind === kind && (status !== "skipped" || check.leftOut)
    )
  );
  const [{ verify }, { labelOf }, { digest }, { missingIn }, { rootFolder }] = await Promise.all([
    import("../lib/checks/verify.ts"),
    import("../lib/checks/label.ts"),
    import("../lib/checks/report/digest.ts"),
    import("../lib/catalog/missing.ts"),
    import("../lib/system/folder.ts"),
  ]);
  const ran = unknown.length
    ? (await verify({ ...context, turn: undefined, kinds: unknown })).results
    : [];
  const fails = ({ check, status, output = "" }: CheckResult) =>
    check.required && status === "failed" && kinds.some((kind) => kind === check.kind) &&
    !missingIn(output, rootFolder(project.root).at(check.folder)).length;
  const failed = [...known, ...ran].filter(fails);
  if (!failed.length) {
    const unseen = ran.filter(({ check, status }) => check.required && status !== "passed");
    const names = listed(unseen.map(({ check }) => labelOf(check)), 4);
    return names
      ? [{ notice: `the agent says that checks pass, but ${names} could not be verified.` }]
      : [];
  }
  const names = listed(failed.map(({ check }) => `${labelOf(check)} (\`${check.run}\`)`), 4);
  return [{
    message: `Your reply says that checks pass, but this fails: ${names}\n` +
      `${digest(failed[0], MAX_DIGEST_CHARS, project.root)}\n` +
      "Fix that if it is your task. Otherwise correct your reply, and say what fails.",
    summary: `${names}, which the agent says passes`,
  }];
}
