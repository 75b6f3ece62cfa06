import { dim, stripAnsiCode } from "@std/fmt/colors";
import { elapsed } from "./reports/wording.ts";
import type { Person } from "./run.ts";

const CLEAR_LINE = "\r\x1b[K";

/** The person at gate's own stdin and stdout. */
export const terminal: Person = {
  // Much of what is told was written by an agent.
  tell: (text) => console.log(stripAnsiCode(text)),
  begin(label) {
    const live = Deno.stdout.isTerminal() && Deno.env.get("TERM") !== "dumb";
    const write = (text: string) => Deno.stdout.writeSync(new TextEncoder().encode(text));
    const startedAt = Date.now();
    const tick = () => write(`${CLEAR_LINE}  ${label}: ${dim(elapsed(Date.now() - startedAt))}`);
    const timer = live && (tick(), setInterval(tick, 1000));
    if (!live) write(`  ${label}: `);
    return (outcome) => {
      if (timer) clearInterval(timer);
      console.log(live ? `${CLEAR_LINE}  ${label}: ${outcome}` : outcome);
    };
  },
  ask(question) {
    if (!Deno.stdin.isTerminal() || !Deno.stdout.isTerminal()) return undefined;
    return prompt(question) ?? "stop";
  },
};
