/** Makes `text` one literal word of a POSIX shell command. */
export function shellQuote(text: string): string {
  return /^(-[\w-]+=)?[\w@%+:,./-]+$/.test(text) ? text : `'${text.replaceAll("'", `'\\''`)}'`;
}
