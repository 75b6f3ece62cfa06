import type { Formatter } from "../lib/model/formatter.ts";
import { biome } from "./biome.ts";
import { black } from "./black.ts";
import { clangFormat } from "./clang_format.ts";
import { deno } from "./deno.ts";
import { eslint } from "./eslint.ts";
import { gofmt } from "./gofmt.ts";
import { prettier } from "./prettier.ts";
import { ruff } from "./ruff.ts";
import { rustfmt } from "./rustfmt.ts";
import { shfmt } from "./shfmt.ts";

/** Where two have an equal claim to a file, the earlier one gets it. */
export const FORMATTERS: Formatter[] = [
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
];
