import { maskSecrets } from "../text/mask_secrets.ts";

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
  // The start of a key is enough here, where `maskSecrets` wants all of it.
  /-----BEGIN [A-Z ]*PRIVATE KEY|\beyJ[\w-]{8,}\.[\w-]{8,}/,
  /\b(?:[sr]k[-_](?:ant|proj|live|test)|gh[pousr]|github_pat|glpat|xox[a-z]|whsec)[-_][\w-]{8,}/,
  /\b(?:sk|hf|npm)[-_][a-zA-Z\d]{16,}/,
  /\b(?:Bearer|Basic) (?=[\w.+/-]*[\d=])[\w.+/=-]{12,}/,
  /\b(?:\d{4}[ -]?){3}\d{3,4}\b|\b\d{3}-\d\d-\d{4}\b/,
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

const PASSWORD = /\b(?:pass[ -]?(?:word|phrase|code)|passwd|pw|senha)\b/gi;
/** As in "fishing is the admin password" and "use fishing as the password". */
const GIVEN_BEFORE = /\S (?:is|was|as|for|é|como) (?:the|my|our|its|your|a)(?: \S+){0,3} $/i;
/** As in "the password reset flow": the sentence is about something else. */
const COMPOUND =
  /^ (?:resets?|fields?|forms?|inputs?|hash\w*|polic\w+|rules?|managers?|checks?|validation|strength|length|prompts?|recovery|change|column|page|screen|flow|files?|login|auth\w*)\b/i;
const LINK =
  /[:=→]| (?:is|was|are|be|equals|becomes|remains|stays|reads|é|eh|era|[-–—]|->)(?= |:)|^['’]s| (?:changed|set|reset) to| to(?= \S+$)/i;
const FILLER = /^:?(?: (?:now|still|always|just|only|also|simply|usually|currently))*/i;
/** Where or how a password is kept, or what it must be like. One word alone is never taken for that. */
const ABOUT_A_PASSWORD = new RegExp(
  "^ (?:(?:never|not|no|não|nunca) \\S|" +
    "(?:(?:stored|kept|saved|read|loaded|taken|fetched|sent|passed|set|held|hashed|encrypted|" +
    "checked|validated|generated|rotated|defined|provided|required|needed|optional|" +
    "guardada|fica|está) )?" +
    "(?:in|at|on|under|inside|from|by|with|via|before|after|every|when|na|no|em) \\S|" +
    `${PLACEHOLDER})`,
  "i",
);
/** What can follow "password" in a sentence that gives none. */
const GOES_ON =
  /^(?:\W*$|[,;.]? (?:and|or|but|in|into|on|to|from|with|when|before|after|for|of|anywhere|here|again|must|should|needs?|has|comes|lives|fica|está|vem)\b)/i;

/** Errs on the side of yes: a memory can be reworded, but a secret cannot be called back. */
export function looksSecret(text: string): boolean {
  return maskSecrets(text) !== text || SECRETS.some((pattern) => pattern.test(text)) ||
    givesPassword(text) || (text.match(/[\w+/=-]{20,}/g) ?? []).some(looksRandom);
}

/** A password can be any word, so only the build of the sentence can show that it gives none. */
function givesPassword(text: string): boolean {
  return [...text.matchAll(PASSWORD)].some(({ 0: word, index }) => {
    const after = text.slice(index + word.length);
    if (COMPOUND.test(after)) return false;
    if (GIVEN_BEFORE.test(text.slice(0, index))) return true;
    const link = LINK.exec(after);
    if (!link) return !GOES_ON.test(after) && !ABOUT_A_PASSWORD.test(after);
    const value = after.slice(link.index + link[0].length).replace(FILLER, "");
    return !ABOUT_A_PASSWORD.test(` ${value.trimStart()}`);
  });
}

/** Names and paths consist of words, where a key keeps changing between kinds of character. */
function looksRandom(word: string): boolean {
  if (/^[a-z\d]{1,12}(?:[-_/][a-z\d]{1,11})+$/.test(word)) return false;
  const pieces = word.match(/[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g) ?? [];
  const length = pieces.join("").length;
  return /[\da-f]{32}/i.test(word) || length >= 20 && length / pieces.length < 2.9;
}
