import { escape } from "@std/regexp";

/** Setting `text` edits the document. */
export interface Line {
  text: string;
  /** Its line break, which the last line may lack. */
  end: string;
}

export interface Table {
  /** In lower case, without emphasis. */
  columns: string[];
  rows: Line[];
  /** The last line, which is the rule under the header if there are no rows. */
  last: Line;
}

/** A document that is edited line by line, so that every other byte stays. */
export class Markdown {
  /** The lines outside front matter, code blocks and comments. */
  readonly prose: Line[] = [];
  readonly frontMatter: Line[] = [];
  #lines: Line[];
  #byteOrderMark: string;

  constructor(text: string) {
    this.#byteOrderMark = text.startsWith("\uFEFF") ? "\uFEFF" : "";
    const parts = text.slice(this.#byteOrderMark.length).split(/(\r\n|\n|\r)/);
    this.#lines = parts.flatMap((text, i) => i % 2 ? [] : { text, end: parts[i + 1] ?? "" });
    const first = this.#lines.find(({ text }) => text.trim());
    let closing: string | undefined;
    for (const line of this.#lines) {
      const text = line.text.trim();
      if (closing) {
        if (closing === "-->" ? text.includes(closing) : text.startsWith(closing)) closing = "";
        else if (closing === "---") this.frontMatter.push(line);
      } else if (line === first && text === "---") closing = "---";
      else if (text.startsWith("<!--")) closing = text.includes("-->") ? "" : "-->";
      else closing = text.match(/^(`{3,}(?=[^`]*$)|~{3,})/)?.[1] ?? void this.prose.push(line);
    }
  }

  /** The lines under the first heading that `matches`. */
  section(matches: (title: string) => boolean): Line[] {
    const heading = this.prose.find((line) =>
      levelOf(line) < Infinity && matches(line.text.replace(/^[\s#*]+/, ""))
    );
    return heading ? this.under(heading) : [];
  }

  /** The lines after `heading`, up to the next of its level or above. */
  under(heading: Line): Line[] {
    const rest = this.prose.slice(this.prose.indexOf(heading) + 1);
    const end = rest.findIndex((line) => levelOf(line) <= levelOf(heading));
    return end < 0 ? rest : rest.slice(0, end);
  }

  /** A plain value in the front matter. Agents write that, so the rest need not be valid YAML. */
  frontField(key: string): string | undefined {
    const line = this.frontMatter.find(({ text }) => text.toLowerCase().startsWith(`${key}:`));
    return line?.text.slice(key.length + 1).replace(/\s#.*|["']/g, "").trim();
  }

  /** Changes a value that the front matter has, under a key such as `progress.percent`. */
  setFrontField(path: string, value: string | number): void {
    let parent = "";
    for (const line of [...this.frontMatter]) {
      const [, indent, key, rest] = line.text.match(/^( *)([\w-]+):(.*)/) ?? [];
      if (!key) continue;
      if (!indent) parent = key;
      if ((indent ? `${parent}.${key}` : key) !== path) continue;
      const isPlain = typeof value === "number" ||
        /^\w[\w .()-]*$/.test(value) && !/^ *["']/.test(rest);
      const comment = rest.match(/ +#[^"']*$/)?.[0] ?? "";
      line.text = `${indent}${key}: ${isPlain ? value : JSON.stringify(value)}${comment}`;
      // The old value may go on over further lines.
      const next = this.frontMatter.indexOf(line) + 1;
      while (this.frontMatter[next]?.text.search(/\S/) > indent.length) {
        this.#lines.splice(this.#lines.indexOf(this.frontMatter.splice(next, 1)[0]), 1);
      }
    }
  }

  insertAfter(line: Line, text: string): void {
    this.#lines.splice(this.#lines.indexOf(line) + 1, 0, { text, end: line.end });
    line.end ||= this.#lines[0].end;
  }

  toString(): string {
    return this.#byteOrderMark + this.#lines.map(({ text, end }) => text + end).join("");
  }
}

/**
 * Changes the first `**Label:** value`, `**Label**: value` or else `Label: value` among `lines`.
 * Says whether there was one.
 */
export function setField(lines: Line[], label: string, change: (old: string) => string): boolean {
  const name = escape(label);
  for (const form of [String.raw`\*\*${name}(?::\*\*|\*\*:)`, `${name}:`]) {
    const pattern = new RegExp(String.raw`^[ \t]*(?:[-*+>] +)?${form}`, "i");
    const line = lines.find(({ text }) => pattern.test(text));
    if (!line) continue;
    const prefix = line.text.match(pattern)![0];
    const old = line.text.slice(prefix.length);
    line.text = prefix + (old.trim() ? swap(old, change(old.trim())) : ` ${change("")}`);
    return true;
  }
  return false;
}

export function tablesIn(lines: Line[]): Table[] {
  return lines.flatMap((rule, index): Table[] => {
    if (!index || !/^\s*\|[\s|:-]+$/.test(rule.text) || !rule.text.includes("-")) return [];
    // A placeholder row, `| - | - |`, looks like a rule too.
    if (!isRow(lines[index - 1]) || isRow(lines[index - 2])) return [];
    let end = index + 1;
    while (isRow(lines[end])) end++;
    const columns = cellsOf(lines[index - 1]).map((name) => name.toLowerCase());
    return [{ columns, rows: lines.slice(index + 1, end), last: lines[end - 1] }];
  });
}

/** A row's cells, without emphasis. */
export function cellsOf(row: Line): string[] {
  const cells = split(row).slice(1).map((cell) => cell.replace(/[*`]/g, "").trim());
  return cells.at(-1) ? cells : cells.slice(0, -1);
}

/** Says whether the row has that column. */
export function setCell(row: Line, column: number, value: string): boolean {
  if (column < 0 || column >= cellsOf(row).length) return false;
  const parts = split(row);
  const old = parts[column + 1];
  parts[column + 1] = old.trim() ? swap(old, value) : value ? ` ${value} ` : old;
  row.text = parts.join("|");
  return true;
}

/** The text after the box of a task list item, without the emphasis or link that opens it. */
export function checkboxLabel({ text }: Line): string | undefined {
  return text.match(/^\s*[-*+] +\[[ xX]\] +[*_`[]*(.*)/)?.[1];
}

export function isTicked({ text }: Line): boolean {
  return /^\s*[-*+] +\[x\]/i.test(text);
}

export function tick(line: Line): void {
  line.text = line.text.replace(/^(\s*[-*+] +)\[ \]/, "$1[x]");
}

function levelOf({ text }: Line): number {
  return text.match(/^ {0,3}(#+)[ \t]/)?.[1].length ?? Infinity;
}

function isRow(line?: Line): boolean {
  return line?.text.trimStart().startsWith("|") ?? false;
}

function split({ text }: Line): string[] {
  return text.split(/(?<!\\)\|/);
}

/** Replaces `old` and keeps the spaces around it. */
function swap(old: string, value: string): string {
  return old.slice(0, old.length - old.trimStart().length) + value +
    old.slice(old.trimEnd().length);
}
