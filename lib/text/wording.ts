/** `1 file`, `2,000 files` */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}

/** `12,345`. `toLocaleString` would load locale data, which takes longer than a hook does. */
export function grouped(count: number): string {
  return String(count).replace(/\B(?=(\d{3})+$)/g, ",");
}

/** `a, b, c and 2 more` */
export function listed(names: readonly string[], most = 10, separator = ", "): string {
  const more = names.length > most ? ` and ${names.length - most} more` : "";
  return names.slice(0, most).join(separator) + more;
}

/** `text` with no line break, and nothing that could steer a terminal. */
export function oneLine(text: string): string {
  return text.replace(/[\s\p{Cc}]+/gu, " ").trim().toWellFormed();
}

export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, Math.max(0, limit - 1)).toWellFormed()}…`;
}

/** Shortens the longest texts until all fit in `limit`, so that none crowds the others out. */
export function fitTogether(texts: string[], limit: number): string[] {
  let room = limit;
  const share = texts.map((text) => text.length).sort((a, b) => a - b).map((length, index) => {
    const allowed = Math.floor(room / (texts.length - index));
    room -= Math.min(length, allowed);
    return allowed;
  }).at(-1) ?? 0;
  return texts.map((text) => clip(text, share));
}
