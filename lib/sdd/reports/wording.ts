import { counted, grouped } from "../../text/wording.ts";
import type { Usage } from "../../state/log.ts";
import type { Verdict } from "../progress.ts";

export function bullets(items: string[]): string {
  return items.map((item) => `- ${item.replaceAll("\n", "\n  ")}`).join("\n");
}

export function paragraphs(...parts: (string | false | 0 | undefined)[]): string {
  return parts.filter(Boolean).join("\n\n");
}

/** A Markdown table, which reads well on a terminal too. */
export function markdownTable(header: string[], rows: (string | number)[][]): string {
  const line = (cells: (string | number)[]) =>
    `| ${cells.map((cell) => String(cell).replaceAll("|", "\\|")).join(" | ")} |`;
  return [header, header.map(() => "---"), ...rows].map(line).join("\n");
}

export function verdictWord(verdict?: Verdict): string {
  return !verdict ? "not run" : verdict.passed ? "PASS" : "FAIL";
}

export function elapsed(ms: number): string {
  const seconds = Math.round(ms / 1000);
  return seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min ${seconds % 60} s`;
}

/** As `2 min 5 s, 1,200 tokens in, 80 out, $0.31`. */
export function describeUsage({ ms, inputTokens, outputTokens, cost }: Usage): string {
  const tokens = `${counted(inputTokens, "token")} in, ${grouped(outputTokens)} out`;
  return [elapsed(ms), tokens, ...cost === undefined ? [] : [`$${cost.toFixed(2)}`]].join(", ");
}
