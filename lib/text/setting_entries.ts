// Reads settings in JSON, YAML, TOML, INI, XML or JavaScript just well enough to compare them.

/** One value, under the keys that lead to it. A list gives one for each of its items. */
export interface SettingEntry {
  keys: string[];
  value: string;
}

const SECTION = /^\s*\[+([\w.:* "'-]+)\]+\s*$/;
/** A comment, a string, a bracket or separator, or a bare word. */
const TOKEN =
  /(?<!\S)(?:#|\/\/).*|(?<!\S)\/\* .*?\*\/|"(?:[^"\\]|\\.)*"|'[^']*'|[{}[\](),;=:]|(?:[^\s{}[\](),;=:"']|::)+/g;

/** @example settingEntries("[a]\nb = [1, 2]") // a.b is "1", and a.b is "2" */
export function settingEntries(text: string): SettingEntry[] {
  const entries: SettingEntry[] = [];
  let section: string[] = [];
  let indented: { key: string; indent: number }[] = [];
  /** For the top level and each open bracket, the key that was last read there. */
  const keys: (string | undefined)[] = [undefined];
  for (
    const line of text.replace(/<\/[\w.-]+>/g, "").replace(/<([\w.-]+)>/g, " $1 = ").split("\n")
  ) {
    if (/^\s*(\/?\*( |\*$|\/|$)|;|import )/.test(line)) continue;
    const heading = keys.length === 1 && line.match(SECTION)?.[1];
    if (heading) {
      [section, indented] = [heading.split(/[.:]/), []];
      continue;
    }
    const indent = line.search(/[^\s-]/);
    const tokens = (line.match(TOKEN) ?? []).filter((token) => !/^(#|\/\/|\/\* |-$)/.test(token));
    if (keys.length === 1 && tokens.length) {
      indented = indented.filter((above) => above.indent < indent);
      keys[0] = undefined;
    }
    const above = [...section, ...indented.map(({ key }) => key)];
    for (const [at, token] of tokens.entries()) {
      const word = token.replace(/^(["'])(.*)\1$/, "$2");
      if ("{[(".includes(token)) keys.push(undefined);
      else if ("}])".includes(token)) keys.length = Math.max(1, keys.length - 1);
      else if (",;=:".includes(token)) continue;
      else if (tokens[at + 1] === ":" || tokens[at + 1] === "=") {
        keys[keys.length - 1] = word;
        if (keys.length === 1) indented.push({ key: word, indent });
      } else entries.push({ keys: [...above, ...keys.flatMap((key) => key ?? [])], value: word });
    }
  }
  return entries;
}
