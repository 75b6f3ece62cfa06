import type { Formatter } from "../lib/model/formatter.ts";
import { SCRIPT_EXTENSIONS } from "./_signs.ts";

export const biome: Formatter = {
  name: "biome",
  extensions: [...SCRIPT_EXTENSIONS, ".json", ".jsonc", ".css", ".graphql", ".gql"],
  configs: [{
    files: ["biome.json", "biome.jsonc", ".biome.json", ".biome.jsonc"],
    // The top-level switch, which is the one at the first level of indentation.
    lacks: /^\s*\{(?:\s*|\s*\n([ \t]+)\S[^]*?\n\1)"formatter"\s*:\s*\{[^{}]*"enabled"\s*:\s*false/,
  }],
  hints: [{ files: ["package.json"], has: /"@biomejs\/biome"\s*:/, lacks: /"prettier"\s*:/ }],
  args: ({ path }) => ["format", `--stdin-file-path=${path}`],
  sample: {
    file: "a.ts",
    before: "if(a){b('✔ ⚠ ℹ')}\n",
    after: 'if (a) {\n\tb("✔ ⚠ ℹ");\n}\n',
    project: { "biome.json": "{}\n" },
  },
};
