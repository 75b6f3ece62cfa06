const NAME =
  "(?:passw(?:or)?ds?|\\bpw\\b|passphrase|passcode|pwd|senha|secret|segredo|token|credentials?|" +
  "(?:api|access|private|secret|licen[sc]e|signing|encryption)[ _-]?key|chave|\\bpin(?= is| [ée]| ?[:=]))";
/** What follows "the password is" where the sentence only talks about it. */
const NO_VALUE = "(?:in|at|on|under|inside|from|for|a|an|the|not|never|always|only|also|no|" +
  "kept|set|read|sent|held|valid|invalid|wrong|empty|optional|mandatory|secret|private|public|" +
  "available|sensitive|[a-z]+(?:ed|ing|ly)|na|em|um|uma|o|[a-z]+[ai]d[ao])[.,;]?(?:\\s|$)";
const PLACEHOLDER = "[\"'`]?(?:\\$[{(A-Z]|[<{]|process\\.env|os\\.environ)";

/** A word of letters and digits, such as "hunter2". */
const MIXED = `(?!${PLACEHOLDER})(?=\\S{0,40}\\d)(?=\\S{0,40}[a-z])\\S{6}`;

const SECRETS = [
  /-----BEGIN [A-Z ]*PRIVATE KEY/,
  /\b(?:AKIA|ASIA)[A-Z\d]{16}\b/,
  /\b(?:[sr]k[-_](?:ant|proj|live|test)|gh[pousr]|github_pat|glpat|xox[a-z]|whsec)[-_][\w-]{8,}/,
  /\b(?:sk|hf|npm)[-_][a-zA-Z\d]{16,}|\bAIza[\w-]{20,}|\beyJ[\w-]{8,}\.[\w-]{8,}/,
  /:\/\/[^\s:/@]*:(?![$<{])[^\s@]+@/,
  /\b(?:Bearer|Basic) (?=[\w.+/-]*[\d=])[\w.+/=-]{12,}/,
  /\b(?:\d{4}[ -]?){3}\d{3,4}\b|\b\d{3}-\d\d-\d{4}\b/,
  /\bcurl\b.* (?:-u|--user)[ =][^\s:]+:[^\s$]|\bmysql\b.* -p[^\s$]/,
  new RegExp(`(?:${NAME}|_key|_pass)["'\`]?\\s*[:=]\\s*(?!${PLACEHOLDER}|${NO_VALUE})\\S`, "i"),
  new RegExp(
    `${NAME}(?: (?:for|of|to|on|do|da|de)(?: \\S+){1,4})? (?:is|are|was|é|eh):? ` +
      `(?!${PLACEHOLDER}|${NO_VALUE})\\S`,
    "i",
  ),
  new RegExp(`(?:${NAME}|key|login)(?: \\S+){0,4}(?: is| are|:) ${MIXED}`, "i"),
  new RegExp(`(?<!\\S)${MIXED}\\S* is (?:the|my|our)(?: \\S+){0,2} (?:${NAME}|key)\\W*$`, "i"),
  // As in "log in with password hunter2".
  new RegExp(`${NAME} (?:["'][^\\s"']{4,}["']|(?=\\S*\\d)[^\\s$<]{6,})`, "i"),
];

/** Errs on the side of yes: a memory can be reworded, but a secret cannot be called back. */
export function looksSecret(text: string): boolean {
  return SECRETS.some((pattern) => pattern.test(text)) ||
    (text.match(/[\w+/=-]{20,}/g) ?? []).some(looksRandom);
}

/** Names and paths consist of words, where a key keeps changing between kinds of character. */
function looksRandom(word: string): boolean {
  if (/^[a-z\d]{1,12}(?:[-_/][a-z\d]{1,11})+$/.test(word)) return false;
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const length = pieces.join("").length;
  return /[\da-f]{32}/i.test(word) || length >= 20 && length / pieces.length < 2.9;
}
