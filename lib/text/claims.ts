// What an agent's reply says that it has achieved.
import type { CheckKind } from "../model/checks.ts";

const MAX_CHARS = 20_000;
/** Makes what follows in its sentence a wish, a condition or a denial. */
const HEDGE =
  /\b(not|never|until|once|before|when|if|whether|unless|make|makes|get|ensure|to be|should|would|will|might|cannot|sure|verify|confirm|check that)\b|n't\b/i;
const SUCCESS =
  /\b(done|fixed|finished|completed?|implemented|resolved|all set|green|succe\w+|pass(es|ed|ing)?|works|working|ready)\b/gi;

const SUBJECTS: [RegExp, CheckKind[]][] = [
  [/tests|specs|(?:test )?suite/, ["test"]],
  [/lint(?:er|ing)?/, ["lint"]],
  [/type[ -]?check(?:s|er|ing)?/, ["typecheck"]],
  [/checks/, ["test", "lint", "typecheck"]],
];
const SUBJECT = `(?:${SUBJECTS.map(([{ source }]) => source).join("|")})`;
/**
 * As in "All 42 tests pass" and "Lint and tests are green". Any other word in front of the subject
 * narrows it, as in "the new tests pass".
 */
const CHECKS_PASS = new RegExp(
  String
    .raw`(?:^|[.!:;,(—–] *|\b(?:and|now|so|but|(?:verified|confirmed)(?: that)?) )[^\w\n]{0,6}` +
    String.raw`(?:(?:all|all \d[\d,/]*|of|the|full|whole|entire|both) )*` +
    String.raw`(${SUBJECT}(?:(?:,|,? and) (?:the )?${SUBJECT})*):? ` +
    String.raw`(?:(?:are|is|all|now|still|both|have|has) )*(?:pass(?:es|ed|ing)?|green|clean)\b`,
  "gim",
);
/** A reply that owns up to a failure claims no more than the rest. */
const ADMITS_FAILURE =
  /\b(pre-?existing|unrelated|except|apart from|other than|still fail\w*|[1-9]\d* (\w+ )?fail(s|ed|ures?)|not done)\b/i;

/** As in "Done.", "I've fixed it" and "all tests pass", but not "not fixed" or "once it is done". */
export function claimsSuccess(reply: string): boolean {
  const text = reply.slice(0, MAX_CHARS);
  return [...text.matchAll(SUCCESS)].some(({ index }) => !isHedged(text, index));
}

/** The kinds of check of which a reply says, without reservation, that they pass. */
export function checksClaimed(reply: string): CheckKind[] {
  if (!/pass|green|clean/i.test(reply)) return [];
  const text = reply.slice(-MAX_CHARS).replace(
    /```[^]*?```|`[^`\n]*`|["“][^"”\n]*["”]|^ *>.*/gm,
    "~",
  )
    .replaceAll("*", "");
  const claims = [...text.matchAll(CHECKS_PASS)].filter(({ 0: said, index }) => {
    const [rest] = text.slice(index + said.length).match(/^[^.!?\n]*\??/)!;
    return !isHedged(text, index + said.length) &&
      !/\?$|^ ~ \w|^ (if|when|once|only|unless|through|in|on|for|before|an?|the|up)\b/.test(rest);
  });
  if (!claims.length || ADMITS_FAILURE.test(text)) return [];
  const named = claims.flatMap(([, subjects]) => subjects.toLowerCase().split(/,? and |, /));
  return [
    ...new Set(named.flatMap((name) => SUBJECTS.find(([pattern]) => pattern.test(name))![1])),
  ];
}

function isHedged(text: string, at: number): boolean {
  return HEDGE.test(text.slice(Math.max(0, at - 45), at).split(/[.!?\n]/).at(-1)!);
}
