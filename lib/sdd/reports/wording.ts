import { counted, grouped } from "../../text/wording.ts";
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

export function tokens(usage: { inputTokens: number; outputTokens: number }): string {
  return `${counted(usage.inputTokens, "token")} in, ${grouped(usage.outputTokens)} out`;
}
