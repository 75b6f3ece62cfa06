import type { Formatter, Style } from "../lib/model/formatter.ts";
import { nodeDependency, preCommitHook, SCRIPT_EXTENSIONS, spellings } from "./_signs.ts";
import { biome } from "./biome.ts";
import { black } from "./black.ts";
import { clangFormat } from "./clang_format.ts";
import { deno } from "./deno.ts";
import { dprint } from "./dprint.ts";
import { eslint } from "./eslint.ts";
import { gofmt } from "./gofmt.ts";
import { phpcbf, rubocop } from "./linters.ts";
import { oxfmt } from "./oxfmt.ts";
import { prettier } from "./prettier.ts";
import { ruff } from "./ruff.ts";
import { rustfmt } from "./rustfmt.ts";
import { shfmt } from "./shfmt.ts";
import {
  dartFormat,
  dotnetFormat,
  mixFormat,
  swiftFormat,
  terraformFmt,
  zigFmt,
} from "./toolchains.ts";

/** Where two have an equal claim to a file, the earlier one gets it. */
export const FORMATTERS: Formatter[] = [
  oxfmt,
  dprint,
  prettier,
  biome,
  deno,
  eslint,
  black,
  ruff,
  gofmt,
  shfmt,
  rustfmt,
  clangFormat,
  dotnetFormat,
  rubocop,
  phpcbf,
  mixFormat,
  dartFormat,
  swiftFormat,
  zigFmt,
  ...terraformFmt,
];

/** Styles that gate does not apply. Where one has the best claim to a file, it is left alone. */
export const OTHER_STYLES: Style[] = [
  {
    extensions: SCRIPT_EXTENSIONS,
    configs: [],
    hints: [nodeDependency("(standard|semistandard|standardx|ts-standard|xo|vite-plus)")],
  },
  {
    extensions: [".cs"],
    configs: [{
      files: [".csharpierrc", ".csharpierignore", ...spellings(".csharpierrc", "json yaml")],
    }],
  },
  { extensions: [".rb", ".rake", ".gemspec"], configs: [{ files: [".standard.yml", ".streerc"] }] },
  {
    extensions: [".py", ".pyi"],
    configs: [
      { files: [".style.yapf"] },
      { files: ["pyproject.toml", "setup.cfg"], has: /^\[(tool\.)?(yapf|autopep8|pyink|blue)\]/m },
      preCommitHook("(yapf|autopep8|pyink|blue)"),
    ],
  },
];
