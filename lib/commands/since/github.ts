// What GitHub Actions shows of a verdict. The project's own text never acts as a command or as markup.
import { join, relative } from "@std/path";
import { labelOf } from "../../checks/label.ts";
import type { SourceLocation } from "../../model/checks.ts";
import { clip } from "../../text/wording.ts";
import type { BranchVerdict, Remark } from "./judge_branch.ts";

const COMMANDS = { error: "error", doubt: "warning", note: "notice" };
/** GitHub drops a summary of more than 1 MiB. */
const MAX_SUMMARY_CHARS = 200_000;

export function inGitHubActions(): boolean {
  return Deno.env.get("GITHUB_ACTIONS") === "true";
}

/** The runner takes no line for a command while `work` prints. */
export async function withoutCommands<T>(work: () => Promise<T>): Promise<T> {
  const token = crypto.randomUUID();
  console.log(`::stop-commands::${token}`);
  try {
    return await work();
  } finally {
    console.log(`::${token}::`);
  }
}

export function annotations({ remarks }: BranchVerdict, root: string): string[] {
  const escaped = (text: string, more = "") =>
    text.replace(new RegExp(`[%\\r\\n${more}]`, "g"), encodeURIComponent);
  const workspace = Deno.env.get("GITHUB_WORKSPACE") ?? root;
  function annotation({ level }: Remark, { file, line }: Partial<SourceLocation>, text: string) {
    const place = file
      ? `,file=${escaped(relative(workspace, join(root, file)), ":,")}${
        line ? `,line=${line}` : ""
      }`
      : "";
    return `::${COMMANDS[level]} title=gate${place}::${escaped(clip(text, 2000))}`;
  }
  return remarks.flatMap((remark) =>
    remark.places?.length
      ? remark.places.map((place) => annotation(remark, place, `${remark.title}\n${place.text}`))
      : annotation(remark, remark, remark.title)
  );
}

export function writeJobSummary({ code, summary, remarks, results }: BranchVerdict): void {
  const file = Deno.env.get("GITHUB_STEP_SUMMARY");
  if (!file) return;
  const text = clip(
    [
      summary,
      results.map(({ check, status }) => `${labelOf(check)}: ${status}`).join("\n"),
      ...remarks.map(({ level, title, details }) => `${level}: ${title}\n${details ?? ""}`.trim()),
    ].filter(Boolean).join("\n\n"),
    MAX_SUMMARY_CHARS,
  );
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2);
  const fence = "`".repeat(longest + 1);
  const heading = ["passed", "failed", "could not tell"][code];
  Deno.writeTextFileSync(file, `### gate ${heading}\n\n${fence}text\n${text}\n${fence}\n`, {
    append: true,
  });
}
