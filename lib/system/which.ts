import { isAbsolute, join } from "@std/path";
import { statOf } from "./files.ts";

/** The absolute folders on PATH. A relative one would let any repository supply a program. */
export function searchPath(): string[] {
  return (Deno.env.get("PATH") ?? "").split(":").filter((folder) => isAbsolute(folder));
}

export function which(name: string, folders = searchPath()): string | undefined {
  return folders.map((folder) => join(folder, name)).find(isExecutable);
}

export function isExecutable(path: string): boolean {
  const stat = statOf(path);
  return stat !== undefined && stat.isFile && ((stat.mode ?? 0) & 0o111) !== 0;
}
