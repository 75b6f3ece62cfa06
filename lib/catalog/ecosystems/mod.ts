import type { Ecosystem } from "../types.ts";
import { bundler } from "./bundler.ts";
import { cargo } from "./cargo.ts";
import { composer } from "./composer.ts";
import { cmake, meson } from "./native.ts";
import {
  bazel,
  dotnet,
  mix,
  pub,
  shellScripts,
  swiftPackages,
  terraform,
  zigBuild,
} from "./others.ts";
import { taskRunners } from "./task_runners.ts";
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
  composer,
  dotnet,
  mix,
  pub,
  swiftPackages,
  zigBuild,
  cmake,
  meson,
  terraform,
  shellScripts,
  bazel,
  ...taskRunners,
  just,
  make,
];

export function ecosystemNamed(name?: string): Ecosystem | undefined {
  return ECOSYSTEMS.find((ecosystem) => ecosystem.name === name);
}
