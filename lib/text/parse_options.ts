export interface Options {
  /** In order, with joined short flags taken apart. */
  given: { name: string; value?: string }[];
  operands: string[];
  /** How many operands came before `--`, if it was there. */
  dashesAt?: number;
  has(...names: string[]): boolean;
  /** The last value given under any of these names. */
  value(...names: string[]): string | undefined;
}

/**
 * Reads a program's arguments as getopt does. `valued` lists the options that take a value, with
 * `?` after one whose value can only be attached. With `inOrder`, the first operand ends them.
 *
 * @example parseOptions(["-rn5", "a"], "-n --lines").value("-n") // "5"
 */
export function parseOptions(args: readonly string[], valued = "", inOrder = false): Options {
  const takesValue = valued.split(/\s+/);
  const given: Options["given"] = [];
  const operands: string[] = [];
  let dashesAt: number | undefined;
  for (let index = 0; index < args.length; index++) {
    const word = args[index];
    if (dashesAt !== undefined || inOrder && operands.length || !/^-./s.test(word)) {
      operands.push(word);
    } else if (word === "--") dashesAt = operands.length;
    else if (word.startsWith("--")) {
      const [, name, attached] = word.match(/^([^=]*)(?:=(.*))?$/s)!;
      const value = attached ?? (takesValue.includes(name) ? args[++index] : undefined);
      given.push({ name, value });
    } else {
      for (let at = 1; at < word.length; at++) {
        const name = `-${word[at]}`;
        const required = takesValue.includes(name);
        if (required || takesValue.includes(`${name}?`)) {
          given.push({ name, value: word.slice(at + 1) || (required ? args[++index] : "") });
          break;
        }
        given.push({ name });
      }
    }
  }
  const last = (names: string[]) => given.findLast(({ name }) => names.includes(name));
  return {
    given,
    operands,
    dashesAt,
    has: (...names) => last(names) !== undefined,
    value: (...names) => last(names)?.value,
  };
}

/** Whether any of `flags` is among the arguments, alone or as `--flag=value`. */
export function hasFlag(args: readonly string[], ...flags: string[]): boolean {
  return args.some((word) => flags.includes(word.split("=")[0]));
}
