import type { Formatter } from "../lib/model/formatter.ts";
import { SCRIPT_EXTENSIONS } from "./_signs.ts";

const MANIFESTS = ["deno.json", "deno.jsonc"];
const OTHER_EXTENSIONS = ".json .jsonc .md .css .scss .less .html .yaml .yml".split(" ");

export const deno: Formatter = {
  name: "deno",
  extensions: [...SCRIPT_EXTENSIONS, ...OTHER_EXTENSIONS],
  configs: [{ files: MANIFESTS, has: /"fmt"\s*:\s*\{/ }],
  hints: [{ files: MANIFESTS }],
  args: ({ extension }) => ["fmt", "--ext", extension.slice(1), "-"],
  exclusion: { args: ({ path }) => ["fmt", "--check", path], says: /No target files found/ },
  startsBesideFile: true,
  env: { DENO_NO_UPDATE_CHECK: "1" },
  sample: {
    file: "a.ts",
    before: 'const  a="b"\n',
    after: "const a = 'b';\n",
    project: { "deno.json": '{ "fmt": { "singleQuote": true } }\n' },
  },
};
