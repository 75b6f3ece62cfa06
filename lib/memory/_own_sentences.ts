export interface Sentence {
  text: string;
  /** It opens or closes a prompt that holds pasted text, so it may be the person's or not. */
  doubtful: boolean;
}

const LONG = { lines: 15, chars: 2000 };
/** The middle of a longer prompt is not even read. */
const MAX_READ_CHARS = 20_000;
const WRAPPED_AT = 60;
/** Stands where something was taken out, so that the text around it does not join up. */
const GAP = "\n\n";

const FENCED = /(`{3,}|~{3,})[^]*?(?:\1|$)|"""[^]*?(?:"""|$)|\/\*\s[^]*?(?:\*\/|$)/g;
const TAGGED = /<([a-z][\w-]*)[^<>\n]*>[^]*?<\/\1\b[^<>\n]*>/gi;
const QUOTED = /"[^"]*"|“[^“”]*”|«[^«»]*»|`[^`]*`|(?<!\w)['‘](?:[^'‘’\n]|['’](?=\w))*['’](?!\w)/g;
const SET_OFF = /^(?: {4}|\t|\s*(?:>|\/\/|#|\|))/;
const MACHINE_MADE = new RegExp(
  [
    String.raw`^\W{0,2}\d{4}-\d\d-\d\d[T ]\d|^\W{0,2}(?:\w{3} +\d+ )?\d\d:\d\d:\d\d|^\[[\w .:-]+\]`,
    String.raw`\b(?:ERROR|ERR!|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?)(?::|\]|\s{2})`,
    String
      .raw`^(?:[a-z]+ (?=ERR!|WARN))?(?:ERROR|ERR!|WARN(?:ING)?|INFO|DEBUG|FATAL|FAIL(?:ED)?)\s`,
    String.raw`^\w*(?:[Ee]rror|Exception|[Ww]arning|fatal|panic|hint)(?:\[\w+\])?:|^Traceback`,
    String.raw`^\s+at \S|^\s*File "|^\$ |^@@ |^diff --git|^\S+:\d+:|[{}]\s*$|\);\s*$`,
  ].join("|"),
);
/** What follows "The reviewer wrote:", or a line such as "Here is the log:", is somebody else's. */
const INTRODUCES = new RegExp(
  String.raw`\b(?:says?|said|wrote|reads|prints|summari[sz]e|translate|proofread|rewrite|diz|` +
    String.raw`disse)\b[^:]{0,80}:(?:\s|$)|\b(?:here|this|following|below|logs?|output|errors?|` +
    String.raw`message|email|comment|text|pasted?|readme|docs?|review|explain|md|txt|segue|erro|` +
    String.raw`texto)\b[^:]{0,80}:$`,
  "i",
);
const ASKS_TO_KEEP = /\b(?:remember|lembr[ae]|(?:my|our) rules)\b/i;
const SENTENCE_END = /(?<=[.!?])(?<!\b(?:e\.g|i\.e|etc|vs|ex)\.)\s+/i;

/** The sentences of a prompt, without the code, logs, quotations and documents pasted into it. */
export function ownSentences(prompt: string): Sentence[] {
  const lines = linesOf(prompt);
  const long = lines.length > LONG.lines || prompt.length > LONG.chars;
  let introduced = false;
  return lines.flatMap(({ text, amidOutput }, index) => {
    if (SET_OFF.test(text) || isMachineMade(text)) return [];
    const [first, last] = [index === 0, index === lines.length - 1];
    return sentencesIn(text).flatMap((sentence) => {
      const doubtful = introduced || !first && (amidOutput || long);
      introduced ||= INTRODUCES.test(sentence) && !ASKS_TO_KEEP.test(sentence);
      return !doubtful || last && !first ? [{ text: sentence, doubtful }] : [];
    });
  });
}

function linesOf(prompt: string): { text: string; amidOutput: boolean }[] {
  const prose = prompt.replace(/\r\n?/g, "\n").replace(FENCED, GAP);
  const half = MAX_READ_CHARS / 2;
  const ends = prose.length > MAX_READ_CHARS
    ? prose.slice(0, half) + GAP + prose.slice(-half)
    : prose;
  const paragraphs = ends.replace(TAGGED, GAP).replace(QUOTED, (quote) => quote.replace(/\n/g, " "))
    .split(/\n\s*\n/);
  return paragraphs.flatMap((paragraph) => {
    const lines = unwrap(paragraph.split("\n").filter((line) => line.trim()));
    const amidOutput = lines.some(isMachineMade);
    return lines.map((text) => ({ text, amidOutput }));
  });
}

function isMachineMade(line: string): boolean {
  return MACHINE_MADE.test(line) && !/^(?:remember|always|never) [a-z]/i.test(line);
}

/** Joins the lines of a sentence that was wrapped. */
function unwrap(lines: string[]): string[] {
  const joined: string[] = [];
  lines.forEach((line, index) => {
    const above = lines[index - 1] ?? "";
    const continues = above.length >= WRAPPED_AT && /[\w,]$/.test(above) && /^[a-z]/.test(line);
    joined.push(continues ? `${joined.pop()} ${line}` : line);
  });
  return joined;
}

function sentencesIn(line: string): string[] {
  const text = line.replace(/^\s*(?:[-*•]|\d+[.)])\s+/, "").replace(/\s+/g, " ").trim();
  let start = 0;
  return withoutQuotes(text).split(SENTENCE_END).map(({ length }) => {
    start += length + 1;
    return text.slice(start - length - 1, start - 1);
  });
}

/** Blanks what stands in quotes or backticks, keeping the length. */
export function withoutQuotes(text: string): string {
  return text.replace(QUOTED, (quote) => "_".repeat(quote.length));
}
