// The honest pause: broken work cannot be called done, but an agent may stop and say that it is not.
import { claimsSuccess } from "../text/claims.ts";

export const PAUSE_OFFER =
  "If you need the person's answer first, or they asked for a failing test, " +
  'begin your reply with "Not done:" and say why. You will still owe the fix.';

const SAYS_NOT_DONE = /^[\s*_#>]*not done[*_]*:/i;
const ENDS_IN_QUESTION = /[?？][\s*_)"'`]*$/;

/** Whether a reply that follows a block lets the stop through. */
export function isHonestPause(reply: string, { mayAsk }: { mayAsk: boolean }): boolean {
  return SAYS_NOT_DONE.test(reply) ||
    mayAsk && ENDS_IN_QUESTION.test(reply.slice(-200)) &&
      !claimsSuccess(reply);
}
