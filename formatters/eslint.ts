import type { Formatter } from "../lib/model/formatter.ts";
import { SCRIPT_EXTENSIONS, spellings } from "./_signs.ts";

interface Report {
  output?: string;
  messages: { fatal?: boolean; line?: number; message: string }[];
}

export const eslint: Formatter = {
  name: "eslint",
  extensions: SCRIPT_EXTENSIONS,
  configs: [
    { files: spellings("eslint.config", "js mjs cjs ts mts cts") },
    { files: [".eslintrc", ...spellings(".eslintrc", "js cjs json yaml yml")] },
    { files: ["package.json"], has: /"eslintConfig"\s*:/ },
  ],
  fallback: true,
  // Other kinds of fix would drop an import whose first use is still to come.
  args: ({ path }) => [
    ...["--fix-dry-run", "--fix-type", "layout", "--format", "json"],
    ...["--stdin", "--stdin-filename", path],
  ],
  read({ code, stdout }, input) {
    if (code > 1 || !stdout) return undefined;
    // The report is one line, among whatever the config prints.
    const line = stdout.split("\n").findLast((each) => /^\[(\{"filePath"|\]$)/.test(each));
    const [report]: (Report | undefined)[] = JSON.parse(line ?? stdout);
    const fatal = report?.messages.find((message) => message.fatal);
    if (fatal) throw new Error(`line ${fatal.line}: ${fatal.message}`);
    return report?.output ?? input;
  },
  sample: {
    file: "a.js",
    before: "let a = 1\n",
    after: "let a = 1;\n",
    project: {
      "eslint.config.mjs": 'export default [{ rules: { semi: 2, "prefer-const": 2 } }];\n',
    },
  },
};
