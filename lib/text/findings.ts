import type { Finding } from "../model/gates.ts";
import { MAX_MESSAGE_CHARS } from "../model/limits.ts";
import { maskSecrets } from "./mask_secrets.ts";
import { fitTogether } from "./wording.ts";

const MAX_LISTED_PER_GATE = 8;

/** Findings as the model reads them: the first few of each gate, in at most `limit` characters. */
export function describeFindings(
  findings: readonly (Finding & { gate: string })[],
  limit = MAX_MESSAGE_CHARS,
): string | undefined {
  const byGate = Map.groupBy(findings.filter(({ message }) => message), ({ gate }) => gate);
  const sections = [...byGate].map(([gate, found]) => {
    const lines = found.slice(0, MAX_LISTED_PER_GATE).map(describeFinding);
    const more = found.length - lines.length;
    // Masked before it is shortened, which could leave half a secret.
    return maskSecrets([...lines, ...more ? [`… and ${more} more from ${gate}`] : []].join("\n"));
  });
  return fitTogether(sections, limit - 2 * sections.length).join("\n\n") || undefined;
}

export function describeFinding({ file, line, rule, message, fix }: Finding): string {
  const place = file ? `${file}${line ? `:${line}` : ""} ` : "";
  return `${place}${rule ? `[${rule}] ` : ""}${message}${fix ? ` Fix: ${fix}` : ""}`;
}
