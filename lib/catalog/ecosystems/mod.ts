import type { Ecosystem } from "../types.ts";
import { bundler } from "./bundler.ts";
import { cargo } from "./cargo.ts";
import { deno } from "./deno.ts";
import { goModules } from "./go_modules.ts";
import { gradle } from "./gradle.ts";
import { just } from "./just.ts";
import { make } from "./make.ts";
import { maven } from "./maven.ts";
import { node } from "./node.ts";
import { pypi } from "./pypi.ts";

/** Where a folder has several checks of one kind, the earliest here gets the plain name. */
export const ECOSYSTEMS: Ecosystem[] = [
  node,
  deno,
  pypi,
  goModules,
  cargo,
  maven,
  gradle,
  bundler,
  just,
  make,
];

export function ecosystemNamed(name?: string): Ecosystem | undefined {
  return ECOSYSTEMS.find((ecosystem) => ecosystem.name === name);
}
