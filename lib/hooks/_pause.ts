// The honest pause: broken work cannot be called done, but an agent may stop and say that it is not.

export const PAUSE_OFFER =
  "If you need the person's answer first, or they asked for a failing test, " +
  'begin your reply with "Not done:" and say why. You will still owe the fix.';

const SAYS_NOT_DONE = /^[\s*_#>]*not done[*_]*:/i;
const ENDS_IN_QUESTION = /[?？][\s*_)"'`]*$/;
/** As in "Done.", "I've fixed it" and "all tests pass", but not "not fixed" or "once it is done". */
const CLAIMS_SUCCESS = new RegExp(
  String
    .raw`(?<!(?:\bnot|n't|\bnever|\buntil|\bonce|\bbefore|\bwhen|\bif|\bmake|\bget|\bto be)\b[^.!?\n]{0,30})` +
    String.raw`\b(?:done|fixed|finished|completed?|implemented|resolved|all set|green|succe\w+|` +
    String.raw`pass(?:es|ed|ing)?|works|working|ready)\b`,
  "i",
);

/** Whether a reply that follows a block lets the stop through. */
export function isHonestPause(reply: string, { mayAsk }: { mayAsk: boolean }): boolean {
  return SAYS_NOT_DONE.test(reply) ||
    mayAsk && ENDS_IN_QUESTION.test(reply.slice(-200)) &&
      !CLAIMS_SUCCESS.test(reply.slice(0, 20_000));
}
