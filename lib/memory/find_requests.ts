import { ownSentences, type Sentence, withoutQuotes } from "./_own_sentences.ts";
import { termsOf } from "./_terms.ts";

/** A sentence that the person wants remembered. */
export interface MemoryRequest {
  text: string;
  global: boolean;
}

/** A prompt with more is taken for a pasted list. */
const MAX_REQUESTS = 8;

const anyOf = (words: string) => `(?:${words.trim().split(/\s*,\s*/).join("|")})`;
const pattern = (source: string) => new RegExp(source, "i");

const EVERYWHERE = anyOf(`globally, globalmente, em todos os projetos,
  (?:in|for|across) (?:all|every|any)(?: of)?(?: my)? (?:projects?|repos?|repositor(?:y|ies))`);
const LEAD = `(?:${
  anyOf(
    `please, pls, also, and, but, oh, ok, okay, so, now, just, hey, claude, btw, by the way, important,
    note, one more thing, from now on, going forward, in (?:the )?future, in this (?:project|repo), ${EVERYWHERE},
    por favor, e, ah, mas, também, a partir de agora`,
  )
}[,:]? )*`;
const POLITE = "(?:can|could|would|will) you (?:please )?";
const REMEMBER = anyOf(`
  remember(?: ${EVERYWHERE})?(?:(?: this)?:| that(?= )|\\x2c| to(?= always| never)| (?=we |our |my )),
  (?:don['’]?t|do not|never) forget that(?= ),
  lembr[ae](?:-se)?(?: ${EVERYWHERE})?(?::|(?: de)? que)`);

const OPENS_WITH_REMEMBER = pattern(
  `^${LEAD}(?:${POLITE}|i(?: want| need|['’]d like| would like) you to |you (?:should|must) |always |sempre )?${REMEMBER}(.*)`,
);
/** As in "Fix the build, and remember that we use pnpm". */
const ENDS_WITH_REMEMBER = pattern(
  `(?:(?<=[,;—–-] )|(?=and |e )(?<=^(?!(?:i|we|eu)\\b).{1,200} ))${LEAD}${REMEMBER}(.*)`,
);
const RULE = pattern(`^${LEAD}(?:always|never|sempre|nunca)(?:,? ever,?|:)? (.*)`);

/** "Remember that bug we had" recalls something, and states nothing. */
const REMINISCES = pattern(
  `^ (?:one )?(?:time|day|bug|thing|issue|error|problem) (?:when|where|we|you|i|from|with|that)\\b`,
);
/** After "always" or "never", these open a remark, where a rule has an imperative. */
const NO_IMPERATIVE = pattern(`^${
  anyOf(`
    [^\\w\\sà-ú]\\S*, say never, mind, again, before, been, seen, heard, had, got, gotten, thought, knew, saw, said, was, were,
    did, done, went, made, ran, felt, found, understood, meant, gonna, enough, happy, glad, good, nice,
    too, so, the, an?, this, that, it, i, we, you, and, or, is, in, on, at, when, same, true, false,
    null, undefined, get (?:this|that|the same|an?|\\d+|errors?), seem, have (?:trouble|this|i),
    (?!embed|seed|feed|speed|proceed|exceed)[a-z]+ed, (?!bring|ping|string)[a-z]+ing,
    (?!alias)[a-z]+[^\\Wsu]s,
    que, mais, vi, fiz, tive, foi, fui, tem, dá, da, é, está, fica, falha, quebra, acontece, aparece,
    funciona, retorna, recebo, tenho, consigo, uso, o, eu, [a-z]{2}[a-z]*(?:ei|ou|ava)`)
}(?=$|[\\s,.!])`);

/** What a prompt asks to have remembered, in the person's own words. */
export function findRequests(prompt: string): MemoryRequest[] {
  if (!/remember|forget|always|never|lembr|sempre|nunca/i.test(prompt)) return [];
  const texts = new Set(ownSentences(prompt).flatMap((sentence) => requestIn(sentence) ?? []));
  if (texts.size > MAX_REQUESTS) return [];
  return [...texts].map((text) => ({ text, global: isGlobal(withoutQuotes(text)) }));
}

function requestIn({ text, doubtful }: Sentence): string | undefined {
  const bare = withoutQuotes(text);
  if (/(?<!, ok|, okay)\?\W{0,3}$/i.test(bare) && !pattern(`^${LEAD}${POLITE}`).test(bare)) {
    return undefined;
  }
  const explicit = OPENS_WITH_REMEMBER.exec(bare) ?? ENDS_WITH_REMEMBER.exec(bare);
  const match = explicit ?? (doubtful ? null : RULE.exec(bare));
  if (!match || (explicit ? REMINISCES : NO_IMPERATIVE).test(match[1])) return undefined;
  const subject = text.slice(text.length - match[1].length);
  return termsOf(subject).length && !text.endsWith(":") ? text.slice(match.index) : undefined;
}

function isGlobal(sentence: string): boolean {
  // "Never install packages globally" is about the packages.
  const marked = `(?:^|(?:remember|lembr[ae](?:-se)?) )${EVERYWHERE}|(?!global)${EVERYWHERE}\\b`;
  return pattern(marked).test(sentence);
}
