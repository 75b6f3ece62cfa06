// What the tools that can be limited to the files of a change have in common.
import { normalize } from "@std/path";
import { Folder } from "../../system/folder.ts";
import { javascript } from "../languages/javascript.ts";
import { hasTestName } from "../paths.ts";
import type { Focus } from "../types.ts";
import { pathsAmong } from "./_selecting.ts";

/** A test of whether a path is among `places`, which are files, folders and globs. None is all. */
export async function placesMatcher(places: string[]): Promise<(path: string) => boolean> {
  const rooted = places.map((place) => `./${normalize(place).replace(/^\.\/?$/, "**")}`);
  return rooted.length
    ? (await import("../../text/matches_any.ts")).matchesAny(rooted)
    : () => true;
}

interface Limiting {
  /** The places that the call names. The chosen files go where they stood. */
  places: string[];
  takes(path: string): boolean;
  drop?: string[];
  add?: string[];
}

/** The focus of a JavaScript tool that takes files in place of folders. */
export async function focusByFiles(
  { places, takes, drop = [], add = [] }: Limiting,
): Promise<Focus> {
  const isInPlace = await placesMatcher(places);
  return {
    language: javascript,
    takes: (path) => takes(path) && isInPlace(path),
    edit: (chosen) => ({
      drop: [...places, ...drop],
      add: [...add, ...chosen.map((path) => path.replace(/^(?=-)/, "./"))],
    }),
  };
}

/** The places that a test runner is given. Undefined if another word may choose its tests too. */
export function placesOfRunner(args: string[], folder: Folder): string[] | undefined {
  const places = pathsAmong(args, folder);
  const mayChoose = (word: string, index: number) =>
    word.startsWith("-")
      ? /^--(root|dir|shard|changed|only|related|find|testPathPattern)/.test(word)
      : word !== "run" && !places.includes(word) &&
        (!/^-[^=]*$/.test(args[index - 1] ?? "") || word.includes("*") || hasTestName(word) ||
          folder.at(word).entries.size > 0);
  return args.some(mayChoose) ? undefined : places;
}

/** A part of the tests would miss a threshold, and measuring takes time. */
export function coverageFlags(args: string[]): string[] {
  return args.filter((word) => /^--(coverage|collectCoverage)(\.enabled)?(=|$)/.test(word));
}

/** Matches a runner's setting that loads code for every test, with its value. */
export const LOADING_SETTING =
  /(setup\w*|teardown|require|importSource|plugins|environment|SETTINGS_MODULE|addopts)["']? *[:=] *(\[[^\]]*\]|.*)/gi;
