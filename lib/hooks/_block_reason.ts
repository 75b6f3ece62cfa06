import type { Judged } from "../model/gates.ts";
import { MAX_MESSAGE_CHARS } from "../model/limits.ts";
import { describeFindings } from "../text/findings.ts";

const SIGNATURE = "Only the person can bypass the gate:";

export function blockReason(findings: Judged[], wayOut: string, offer?: string): string {
  const closing = `${offer ? `\n\n${offer}` : ""}\n\n${SIGNATURE} ${wayOut}.`;
  return describeFindings(findings, MAX_MESSAGE_CHARS - closing.length) + closing;
}

/** Some agents hand a block's reason to the model as a prompt, along with those of other hooks. */
export function isBlockReason(prompt: string): boolean {
  return prompt.includes(`\n\n${SIGNATURE} `);
}
