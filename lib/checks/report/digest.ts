import type { CheckResult, Failure } from "../../model/checks.ts";
import { clip, fitTogether } from "../../text/wording.ts";
import { notableLines } from "./notable_lines.ts";
import { readFailures, withoutRoot } from "./read_failures.ts";

const MAX_LISTED = 20;
const MAX_ALIKE = 5;
const MAX_MESSAGE_LINES = 12;
const MAX_LINE_CHARS = 300;
/** Rather than show less of a failure than this, the digest shows fewer. */
const LEAST_SHARE = 350;
const ROOM_FOR_COUNT = 24;

/** The part of a check's output that matters, in at most `limit` characters. */
export function digest(result: CheckResult, limit: number, root: string): string {
  const { output = "", status, check, blame } = result;
  const { failures, explained } = blame ?? readFailures(output, root, check);
  if (explained && status === "failed") return listFailures(failures, limit, root);
  const listed = listFailures(failures, Math.floor(limit * 0.6), root);
  const rest = notableLines(withoutRoot(output, root), limit - listed.length - 1, listed);
  return [listed, rest].filter(Boolean).join("\n");
}

function listFailures(failures: Failure[], limit: number, root: string): string {
  if (limit <= ROOM_FOR_COUNT) return "";
  let room = limit - ROOM_FOR_COUNT;
  const groups = [...Map.groupBy(failures, ({ message }) => message.join("\n").trim()).values()];
  const texts = groups.slice(0, MAX_LISTED).map((group) => describeAlike(group, root))
    .filter((text, index) => (room -= Math.min(text.length, LEAST_SHARE) + 1) >= 0 || !index);
  const more = groups.slice(texts.length).flat().length;
  const closing = more ? [`… and ${more} more`] : [];
  return [...fitTogether(texts, limit - texts.length - closing.join().length), ...closing].join(
    "\n",
  );
}

/** An error that many share is printed once. */
function describeAlike([first, ...others]: Failure[], root: string): string {
  const titles = others.slice(0, MAX_ALIKE).map((other) =>
    titleOf({ ...other, name: other.name === first.name ? "" : other.name })
  );
  const more = others.length > MAX_ALIKE ? ` and ${others.length - MAX_ALIKE} more` : "";
  const same = others.length
    ? `\n  The same in ${clip(titles.join(", "), MAX_LINE_CHARS)}${more}`
    : "";
  return describe(first, root) + same;
}

function titleOf({ file, line, name }: Failure): string {
  return [file && `${file}${line ? `:${line}` : ""}`, name].filter(Boolean).join(" ");
}

function describe(failure: Failure, root: string): string {
  const { message, origin } = failure;
  const lines = [...essentials(message), ...origin ? [`at ${origin.file}:${origin.line}`] : []];
  const tidy = (text: string) => clip(withoutRoot(text, root), MAX_LINE_CHARS);
  const title = tidy(titleOf(failure));
  if (lines.length === 1) return `${title}: ${tidy(lines[0].trim())}`;
  return [title, ...lines.map(tidy)].join("\n  ");
}

/** Of a long message, its opening and the lines that its diff marks. */
function essentials(message: string[]): string[] {
  const filled = message.filter((line) => line.trim());
  const indent = filled[0]?.search(/\S/) ?? 0;
  const lines = filled.map((line) => line.slice(Math.min(indent, line.search(/\S/))));
  if (lines.length <= MAX_MESSAGE_LINES) return lines;
  const marked = lines.filter((line, index) => index < 3 || /^\s*[-+]/.test(line));
  return [...(marked.length > 3 ? marked : lines).slice(0, MAX_MESSAGE_LINES), "…"];
}
