import type { Weakening } from "../lib/model/checks.ts";
import type { Finding, Gate } from "../lib/model/gates.ts";
import { listed } from "../lib/text/wording.ts";
import { describeWeakening } from "../lib/weakening/describe_weakening.ts";

const MAX_SHOWN = 8;

export const weakenedChecks: Gate<"stop"> = {
  id: "weakened-checks",
  on: "stop",
  description:
    "Asks once about a test or check that was bent to pass, and tells you of changed ones",
  severity: "critical",
  async check(context) {
    const { weakenings } = await context.verification();
    // Lines shift as the agent works on, so findings that differ only in that are counted instead.
    const alike = Map.groupBy(
      weakenings.filter(({ blocks }) => blocks),
      ({ kind, file, name, after }) => JSON.stringify([kind, file, name, after]),
    );
    const turn = `${context.project.root} ${context.turn.tools[0]?.at}`;
    const asked = [...alike].flatMap(([key, group]) => {
      const isNew = group.map((_, nth) => context.session.once(`weakened ${turn} ${nth} ${key}`));
      return isNew.includes(true) ? group : [];
    });
    const told = weakenings.filter((one) => !asked.includes(one));
    return [...asked.length ? [blockFor(asked)] : [], ...told.length ? [noticeOf(told)] : []];
  },
};

function blockFor(asked: Weakening[]): Finding {
  const bullets = asked.map((one) => `- ${describeWeakening(one)}`);
  return {
    message: `This turn weakened the checks:\n${listed(bullets, MAX_SHOWN, "\n")}\n` +
      "Undo that and fix the cause or, if it is right, say why in your answer. " +
      "The person is shown what remains.",
    summary: `weakened checks: ${listed(asked.map(describeWeakening), MAX_SHOWN, "; ")}`,
  };
}

/** A line for each file, the gravest first. */
function noticeOf(told: Weakening[]): Finding {
  const gravity = ({ blocks, evidence }: Weakening) => 2 * Number(blocks) + Number(!!evidence);
  const byFile = Map.groupBy(told.toSorted((a, b) => gravity(b) - gravity(a)), ({ file }) => file);
  const bullets = [...byFile.values()].map(([first, ...more]) =>
    `- ${describeWeakening(first)}${more.length ? ` (and ${more.length} more)` : ""}`
  );
  const verb = told.some(({ blocks }) => blocks)
    ? "weakened the checks"
    : "changed what is checked";
  return { notice: `this turn ${verb}:\n${listed(bullets, MAX_SHOWN, "\n")}` };
}
