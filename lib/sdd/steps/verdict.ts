import * as v from "valibot";
import { orUndefined } from "../../system/files.ts";
import type { AgentResult } from "../agent.ts";
import type { Verdict } from "../progress.ts";

const texts = { type: "array", items: { type: "string" } };

export const VERDICT_SCHEMA = {
  type: "object",
  properties: {
    verdict: { type: "string", enum: ["PASS", "FAIL"] },
    blockers: texts,
    advisories: texts,
  },
  required: ["verdict", "blockers", "advisories"],
  additionalProperties: false,
};

const ANSWER = v.object({
  verdict: v.pipe(v.string(), v.toUpperCase(), v.picklist(["PASS", "FAIL"])),
  blockers: v.optional(v.array(v.string()), []),
  advisories: v.optional(v.array(v.string()), []),
});

/**
 * A reviewer's verdict, or undefined if it gave none that can be acted on. In text, only an object
 * that ends the message counts: one further up may be a quotation.
 */
export function verdictIn({ structured, text }: Pick<AgentResult, "structured" | "text">) {
  const { success, output } = v.safeParse(ANSWER, structured ?? closingObject(text));
  if (!success) return undefined;
  const blockers = output.blockers.filter((blocker) => blocker.trim());
  if (output.verdict === "FAIL" && !blockers.length) return undefined;
  return { passed: !blockers.length, blockers, advisories: output.advisories } satisfies Verdict;
}

function closingObject(message: string): unknown {
  const text = message.trim().replace(/```$/, "");
  const starts = [...text.matchAll(/\{\s*"(verdict|blockers|advisories)"/g)].slice(-20);
  return starts.map(({ index }) => orUndefined(() => JSON.parse(text.slice(index)))).find(Boolean);
}
