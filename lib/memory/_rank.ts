import MiniSearch from "minisearch";
import { termsOf, weightOf } from "./_terms.ts";
import type { Memory } from "./local_store.ts";

/** A prompt with more terms than this shares one with many memories by chance. */
const SHORT_PROMPT_TERMS = 15;
const SHARE_OF_BEST_SCORE = 0.2;

/** The memories that share a term with the query, best first. `strict` keeps the relevant alone. */
export function rank(memories: Memory[], terms: string[], strict: boolean): Memory[] {
  const index = new MiniSearch({ fields: ["text"], tokenize: termsOf });
  index.addAll(memories.map(({ text }, id) => ({ id, text })));
  const hits = index.search(terms.join(" "), {
    tokenize: () => terms,
    boostTerm: (term) => weightOf(term) ** 2,
  });
  if (!strict) return hits.map(({ id }) => memories[id]);

  const relevant = hits.filter(({ id, queryTerms: shared }) => {
    const isFocused = terms.length <= SHORT_PROMPT_TERMS ||
      3 * shared.length >= termsOf(memories[id].text).length;
    return shared.reduce((sum, term) => sum + weightOf(term), 0) >= (isFocused ? 1 : 2);
  });
  return relevant.filter(({ score }) => score >= SHARE_OF_BEST_SCORE * relevant[0].score)
    .map(({ id }) => memories[id]);
}
