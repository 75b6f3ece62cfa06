import { basename, dirname, join } from "@std/path";

/** Follows symlinks. Whatever cannot be examined counts as absent. */
export function statOf(path: string): Deno.FileInfo | undefined {
  return orUndefined(() => Deno.statSync(path));
}

export function linkStatOf(path: string): Deno.FileInfo | undefined {
  return orUndefined(() => Deno.lstatSync(path));
}

export function exists(path: string): boolean {
  return statOf(path) !== undefined;
}

export function isFile(path: string): boolean {
  return statOf(path)?.isFile ?? false;
}

export function isFolder(path: string): boolean {
  return statOf(path)?.isDirectory ?? false;
}

export function modifiedSince(path: string, time: number): boolean {
  return (linkStatOf(path)?.mtime?.getTime() ?? 0) > time;
}

/** Reads a regular file of at most `maxBytes`. A pipe or a device would never end. */
export function readBytes(path: string, maxBytes = Infinity): Uint8Array | undefined {
  const stat = statOf(path);
  if (!stat?.isFile || stat.size > maxBytes) return undefined;
  return orUndefined(() => Deno.readFileSync(path));
}

/** Reads UTF-8 text, without its byte order mark. */
export function readText(path: string, maxBytes?: number): string | undefined {
  const bytes = readBytes(path, maxBytes);
  return bytes && new TextDecoder().decode(bytes);
}

/** Text that encodes back to the same bytes, byte order mark included. Throws if it is not UTF-8. */
export function exactText(bytes: Uint8Array): string {
  return new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes);
}

/** The entries of a folder in name order; none when it is absent. */
export function listFolder(path: string): Deno.DirEntry[] {
  const entries = orUndefined(() => [...Deno.readDirSync(path)]) ?? [];
  return entries.sort((a, b) => a.name < b.name ? -1 : 1);
}

/** The files below `folder`, as paths from it. `skips` is given the name of each entry. */
export function filesBelow(folder: string, skips = (_name: string) => false): string[] {
  return listFolder(folder).filter(({ name }) => !skips(name)).flatMap(({ name, isDirectory }) =>
    isDirectory ? filesBelow(join(folder, name), skips).map((path) => `${name}/${path}`) : name
  );
}

/** Removes a file or a whole folder, and says whether this call removed it. */
export function remove(path: string): boolean {
  return orUndefined(() => (Deno.removeSync(path, { recursive: true }), true)) ?? false;
}

/** Resolves symlinks as far as the path exists. */
export function realPath(path: string): string {
  const real = orUndefined(() => Deno.realPathSync(path));
  if (real !== undefined || dirname(path) === path) return real ?? path;
  return join(realPath(dirname(path)), basename(path));
}

/** Whether `path` is `folder` or lies below it. Both are absolute and normalised. */
export function isInside(folder: string, path: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** `from` and each folder above it, nearest first, up to and including `top`. */
export function foldersUp(from: string, top = "/"): string[] {
  const parent = dirname(from);
  return from === top || parent === from ? [from] : [from, ...foldersUp(parent, top)];
}

const realHomes = new Map<string, string>();

export function homeFolder(): string {
  const home = Deno.env.get("HOME") || "/";
  return realHomes.get(home) ?? realHomes.set(home, realPath(home)).get(home)!;
}

export function orUndefined<T>(attempt: () => T): T | undefined {
  try {
    return attempt();
  } catch {
    return undefined;
  }
}

/** When a file last changed. A deleted one has left its time on the nearest folder that remains. */
export function changedAt(file: string): number {
  const stat = linkStatOf(file) ?? statOf(foldersUp(file).find(exists) ?? file);
  return stat?.mtime?.getTime() ?? 0;
}

/** A stamp that differs once the file has been saved again. */
export function versionOf(file: string): string {
  const stat = statOf(file);
  return `${file} ${stat?.size} ${stat?.mtime?.getTime()}`;
}
