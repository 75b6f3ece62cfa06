// What a root-relative path is, by the conventions of its language.
import { extname } from "@std/path";
import type { Language } from "../types.ts";
import { go } from "./go.ts";
import { javascript } from "./javascript.ts";
import { jvm } from "./jvm.ts";
import { OTHER_LANGUAGES } from "./others.ts";
import { python } from "./python.ts";
import { ruby } from "./ruby.ts";
import { rust } from "./rust.ts";

export const LANGUAGES: Language[] = [
  javascript,
  python,
  go,
  rust,
  jvm,
  ruby,
  ...OTHER_LANGUAGES,
];

const BY_EXTENSION = new Map(
  LANGUAGES.flatMap((language) => language.extensions.map((ending) => [ending, language])),
);

export function languageOf(path: string): Language | undefined {
  return BY_EXTENSION.get(extname(path));
}

/** Program text in a language that gate knows, tests included. */
export function isCodeFile(path: string): boolean {
  return languageOf(path) !== undefined;
}

/** Whether a stack frame's place is in a library or a runtime. */
export function isLibraryFrame(place: string): boolean {
  return LANGUAGES.some(({ libraryFrames }) => libraryFrames?.test(place));
}
