import type { Formatter } from "../lib/model/formatter.ts";
import { fieldsOf, textsOf } from "../lib/text/fields.ts";
import { runsWithFlag, SCRIPT_EXTENSIONS } from "./_signs.ts";

const CONFIGS = ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"];
const RESET = "\x1b[0m";
const UNUSUAL_CHARACTER = /[^\s -~]|\uFEFF/gu;

export const biome: Formatter = {
  name: "biome",
  extensions: [...SCRIPT_EXTENSIONS, ".json", ".jsonc", ".css", ".graphql", ".gql"],
  configs: [{
    files: CONFIGS,
    // The top-level switch, which is the one at the first level of indentation.
    lacks: /^\s*\{(?:\s*|\s*\n([ \t]+)\S[^]*?\n\1)"formatter"\s*:\s*\{[^{}]*"enabled"\s*:\s*false/,
  }],
  hints: [{ files: ["package.json"], has: /"@biomejs\/biome"\s*:/, lacks: /"prettier"\s*:/ }],
  overriddenBy: runsWithFlag("biome", "--config-path --indent-style --indent-width --line-width"),
  // Version 1 heeds `**/gen` in an `ignore` list only when it walks the folders itself.
  async excludedBy({ texts, ignoredBy }) {
    if (!CONFIGS.flatMap(texts).some((text) => /"ignore"\s*:/.test(text))) return undefined;
    const { parse } = await import("jsonc-parser");
    return await ignoredBy(CONFIGS, (text) => {
      const { files, formatter } = fieldsOf(parse(text));
      return [files, formatter].flatMap((section) => textsOf(fieldsOf(section).ignore));
    });
  },
  // Up to 2.5 its output passes a terminal's filter, which without colours turns "✔" into "√".
  args: ({ path }) => ["format", "--colors=force", `--stdin-file-path=${path}`],
  read({ code, stdout }, input) {
    if (code) return undefined;
    const isFiltered = stdout.startsWith(RESET) && stdout.endsWith(RESET);
    return isFiltered ? unmask(stdout.slice(RESET.length, -RESET.length), input) : stdout;
  },
  // Its limit on a file's size, 1 MB unless set, does not hold for stdin.
  exclusion: {
    isNeeded: ({ texts }, text) =>
      text.length > 300_000 || CONFIGS.flatMap(texts).some((config) => config.includes("maxSize")),
    args: ({ path }) => ["format", "--colors=off", "--max-diagnostics=1", path],
    says: /No files were processed/,
  },
  sample: {
    file: "a.ts",
    before: "if(a){b('✔ ⚠ ℹ')}\n",
    after: 'if (a) {\n\tb("✔ ⚠ ℹ");\n}\n',
    project: { "biome.json": "{}\n" },
  },
};

/** With colours, the filter still shows an invisible character as U+FFFD. The input has the original. */
function unmask(output: string, input: string): string {
  if (!output.includes("\uFFFD")) return output;
  const originals = input.match(UNUSUAL_CHARACTER) ?? [];
  let index = 0;
  return output.replace(UNUSUAL_CHARACTER, (shown) => {
    const original = originals[index++];
    return shown === "\uFFFD" && original || shown;
  });
}
