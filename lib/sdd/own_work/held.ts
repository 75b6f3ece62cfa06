import { join, relative } from "@std/path";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import type { Project } from "../../model/project.ts";
import { linkStatOf } from "../../system/files.ts";
import { gitBytes } from "../../system/git.ts";
import { contentOf } from "../../turn/tree.ts";
import type { Person } from "../run.ts";
import type { Copies, Version } from "./copies.ts";
import type { HeldRepository } from "./inventory.ts";

/** What was the person's when an agent started. It is stored until all is in order again. */
export interface Held extends HeldRepository {
  plan: string;
  /** The files that the task lists, as seen from `taskFolder`. */
  taskFiles: string[];
  taskFolder?: string;
  taskText?: string;
  /** The branch has to go on holding this commit. An agent may rewrite its task's later ones. */
  floor?: string;
  since?: number;
  inner?: HeldRepository[];
  versions: Version[];
  /** The folders that are being put back, so that a kill leaves none half there. */
  returning?: string[];
  /** Git has refused once to put things in order. */
  refused?: boolean;
}

/** Putting in order what one agent did. */
export interface Mending {
  project: Project;
  person: Person;
  held: Held;
  copies: Copies;
  /** It has only just ended, and could change anything. Otherwise a change may well be the person's. */
  watched: boolean;
  /** Whether the task lists a path from the root. */
  isListed(path: string): boolean;
}

/** The innermost repository that holds a path from the root: where it lies, and the path in it. */
export function locate({ project: { root }, held }: Mending, path: string) {
  const repository = held.inner?.findLast(({ folder }) => path.startsWith(`${folder}/`)) ?? held;
  const place = join(root, repository.folder ?? "");
  return { repository, place, name: relative(place, join(root, path)) };
}

/** Undefined for what is absent, too large or not text. */
export function textAt(file?: string): string | undefined {
  const stat = file ? linkStatOf(file) : undefined;
  return asText(stat && stat.size <= MAX_FILE_BYTES ? contentOf(file!, stat) : undefined);
}

export function asText(bytes?: Uint8Array): string | undefined {
  return bytes && !bytes.includes(0) ? new TextDecoder().decode(bytes) : undefined;
}

/** The lines that say something, without their indentation. */
export function linesOf(text = ""): Set<string> {
  return new Set(text.split("\n").map((line) => line.trim()).filter((l) => /[\p{L}\d]/u.test(l)));
}

/** The lines of the person's `text` that the committed file lacks. */
export async function ownLines(mending: Mending, { path, top }: Version, text: string) {
  const { repository: { head }, place, name } = locate(mending, path);
  const committed = top
    ? undefined
    : await gitBytes(place, ["cat-file", "blob", `${head}:${name}`]).catch(() => undefined);
  const known = linesOf(asText(committed));
  return [...linesOf(text)].filter((line) => !known.has(line));
}

/** How much of `lines` is among `others`, by length, from 0 to 1. */
export function shareIn(lines: string[], others: Set<string>): number {
  return lines.filter((line) => others.has(line)).join("").length / (lines.join("").length || 1);
}
