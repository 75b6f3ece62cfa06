import { FORMATTERS } from "../../formatters/mod.ts";
import type { Runnable } from "../model/formatter.ts";

const PLACEHOLDER = "{file}";
/** Below this, one replaced word can be most of a file. */
const FEW_WORDS = 10;

/** A command from `format.use`, as a formatter. */
export function commandFormatter([name, ...args]: string[]): Runnable {
  const namesFile = args.some((arg) => arg.includes(PLACEHOLDER));
  return {
    name,
    installs: [...new Set(FORMATTERS.flatMap(({ installs = [] }) => installs))],
    args: ({ path }) => args.map((arg) => arg.replaceAll(PLACEHOLDER, () => path)),
    read({ code, stdout }, input) {
      if (code) return undefined;
      // A command that works in place prints a report, which must never replace the file.
      const [given, printed] = [wordsOf(input), wordsOf(stdout)];
      const lost = [...given].filter((word) => !printed.has(word)).length;
      if (stdout && lost > given.size / 2 && (namesFile || lost > FEW_WORDS)) {
        throw new Error("its output is not the file's text. It must read stdin and write stdout.");
      }
      return stdout;
    },
  };
}

function wordsOf(text: string): Set<string> {
  return new Set(text.toLowerCase().match(/[\p{L}\p{N}]+/gu));
}
