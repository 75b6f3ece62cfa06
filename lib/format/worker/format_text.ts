import {
  type Baseline,
  changedSpan,
  formatApart,
  formatNear,
  type Printer,
} from "./format_near.ts";
import { type Node, outline } from "./outline.ts";

export interface Options {
  filepath: string;
  parser?: string;
  endOfLine?: string;
  plugins?: unknown[];
  [option: string]: unknown;
}

/** The calls that are the same in prettier 2 and 3, once awaited. */
export interface Prettier {
  version: string;
  format(text: string, options: Options): Promise<string>;
  clearConfigCache(): Promise<void>;
  resolveConfig(path: string, options: object): Promise<Partial<Options> | null>;
  __debug: { parse(text: string, options: Options): Promise<{ ast: Node }> };
}

export interface Formatted {
  text: string;
  /** Prepares for the next edit. It is slow, so it is left until the reply has gone. */
  learn?(): Promise<void>;
}

export async function optionsFor(prettier: Prettier, path: string): Promise<Options> {
  return { ...await prettier.resolveConfig(path, { editorconfig: true }), filepath: path };
}

export function isLarge(size: number): boolean {
  return size >= 20_000;
}

/** What `prettier.format` gives, but quick for an edit to a large file that is in `baselines`. */
export async function formatText(
  prettier: Prettier,
  options: Options,
  input: string,
  baselines: Map<string, Baseline>,
): Promise<Formatted> {
  const printer = isLarge(input.length) && splittablePrinter(prettier, options, input);
  if (!printer) return { text: await prettier.format(input, options) };

  // Offsets in a syntax tree count in the text as prettier sees it: with no BOM and with LF.
  const mark = input.startsWith("\uFEFF") ? "\uFEFF" : "";
  const text = input.slice(mark.length).split("\r\n").join("\n");
  const { endOfLine } = options;
  const isCrlf = endOfLine === "crlf" || endOfLine === "auto" && input.includes("\r");
  const dress = (plain: string) => mark + (isCrlf ? plain.split("\n").join("\r\n") : plain);

  const key = JSON.stringify([prettier.version, options]);
  function keep(baseline: Baseline): void {
    baselines.delete(key);
    baselines.set(key, baseline);
    for (const oldest of [...baselines.keys()].slice(0, -16)) baselines.delete(oldest);
  }

  const baseline = baselines.get(key);
  if (baseline?.text === text) return { text: dress(text) };
  const near = baseline && await formatApart(printer, baseline, text);
  if (near?.outline) keep({ text: near.text, outline: near.outline });
  if (near) return { text: dress(near.text) };

  const whole = await printer.format(text);
  return {
    text: dress(whole),
    async learn() {
      const outline = await printer.outline(whole);
      if (!outline) return;
      const candidate = { text: whole, outline };
      // What this run left alone is stable. What it changed needs a second one.
      const again = whole === text
        ? text
        : (await formatNear(printer, candidate, whole, changedSpan(whole, text)))?.text ??
          await printer.format(whole);
      if (again === whole) keep(candidate);
    },
  };
}

/** Undefined where a plugin, an option or a pragma could make one part bear on another. */
export function splittablePrinter(
  prettier: Prettier,
  options: Options,
  text: string,
): Printer | undefined {
  const { filepath, parser, plugins, endOfLine } = options;
  const isPlain = prettier.version.startsWith("3.") && /\.([cm]?[jt]s|[jt]sx)$/.test(filepath) &&
    !parser && !plugins?.length && endOfLine !== "cr" &&
    !Object.keys(options).some((name) => options[name] && /Pragma$|^range/.test(name)) &&
    !/\r(?!\n)|@(no)?flow\b/.test(text);
  if (!isPlain) return undefined;
  const withLf = { ...options, endOfLine: "lf" };
  return {
    format: (text) => prettier.format(text, withLf),
    outline: async (text) =>
      outline((await prettier.__debug.parse(text, withLf)).ast, text, filepath.endsWith(".ts")),
  };
}
