import { MAX_MESSAGE_CHARS } from "../limits.ts";
import type { Finding } from "../types.ts";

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
    return [...lines, ...more ? [`… and ${more} more from ${gate}`] : []].join("\n");
  });
  return fitTogether(sections, limit - 2 * sections.length).join("\n\n") || undefined;
}

export function describeFinding({ file, line, rule, message, fix }: Finding): string {
  const place = file ? `${file}${line ? `:${line}` : ""} ` : "";
  return `${place}${rule ? `[${rule}] ` : ""}${message}${fix ? ` Fix: ${fix}` : ""}`;
}

export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).toWellFormed()}…`;
}

/** Shortens the longest texts until all fit in `limit`, so that none crowds the others out. */
export function fitTogether(texts: string[], limit: number): string[] {
  let room = limit;
  const share = texts.map((text) => text.length).sort((a, b) => a - b).map((length, index) => {
    const allowed = Math.floor(room / (texts.length - index));
    room -= Math.min(length, allowed);
    return allowed;
  }).at(-1) ?? 0;
  return texts.map((text) => clip(text, share));
}
