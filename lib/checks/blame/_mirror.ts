import { dirname, join, relative, resolve } from "@std/path";
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { isInstalled, isManifest } from "../../catalog/paths.ts";
import { exactText, isInside, orUndefined, realPath, remove } from "../../system/files.ts";
import { relocate } from "./_relocate.ts";

const MAX_COPIED_BYTES = 2 * 2 ** 30;
const MAX_SECONDS = 60;
const MAX_RELOCATED_BYTES = 2 ** 20;
/** Launchers, editable installs, scripts and manifests, which may hold the project's own path. */
function mayNameRoot(path: string): boolean {
  return /(^|\/)(\.?bin\/[^/.]+|_+editable[^/]*|\.env[^/]*)$|\.(pth|egg-link|sh|toml|ini|cfg|work)$/
    .test(path) ||
    isManifest(path) && !isInstalled(path) && !isCodeFile(path);
}

/** Puts a project's files into another folder, so that none of them leads back to the project. */
export class Mirror {
  readonly #folders = new Set<string>();
  readonly #deadline = Date.now() + MAX_SECONDS * 1000;
  #bytes = 0;

  constructor(readonly original: string, readonly root: string) {}

  /** `shared` lets a file be a hard link. Sockets and pipes are left out. */
  copy(path: string, stat: Deno.FileInfo, shared = false): void {
    const from = join(this.original, path);
    if (stat.isSymlink) return this.link(path, Deno.readLinkSync(from));
    if (stat.isDirectory) return this.#makeFolder(join(this.root, path));
    if (!stat.isFile) return;
    if (stat.size <= MAX_RELOCATED_BYTES && mayNameRoot(path)) {
      return this.write(path, Deno.readFileSync(from), stat.mode! & 0o777);
    }
    const to = this.#prepare(path);
    if (shared && orUndefined(() => (Deno.linkSync(from, to), true))) return;
    if ((this.#bytes += stat.size) > MAX_COPIED_BYTES) throw new Error("it would be over 2 GB");
    Deno.copyFileSync(from, to);
  }

  write(path: string, bytes: Uint8Array, mode: number): void {
    const text = mayNameRoot(path) && orUndefined(() => exactText(bytes));
    const content = text
      ? new TextEncoder().encode(relocate(text, this.original, this.root))
      : bytes;
    Deno.writeFileSync(this.#prepare(path), content, { mode });
  }

  /** A link to a place in the project becomes one to that place in the copy. */
  link(path: string, target: string): void {
    const named = resolve(this.original, dirname(path), target);
    const reached = isInside(this.original, named)
      ? named
      : realPath(resolve(realPath(join(this.original, dirname(path))), target));
    const inside = isInside(this.original, reached);
    if (!inside && isInside(reached, this.original)) {
      throw new Error(`${path} links to the project`);
    }
    const to = this.#prepare(path);
    const moved = join(this.root, relative(this.original, reached));
    Deno.symlinkSync(inside ? relative(dirname(to), moved) || "." : reached, to);
  }

  remove(path: string): void {
    const target = join(this.root, path);
    // Below a folder that the turn replaced with a link, this would remove what the link leads to.
    if (realPath(dirname(target)) === dirname(target)) remove(target);
    this.#folders.clear();
  }

  #prepare(path: string): string {
    if (Date.now() > this.#deadline) throw new Error(`copying took over ${MAX_SECONDS} s`);
    const target = join(this.root, path);
    this.#makeFolder(dirname(target));
    return target;
  }

  #makeFolder(folder: string): void {
    if (this.#folders.has(folder)) return;
    if (realPath(folder) !== folder) throw new Error(`${folder} is a link`);
    Deno.mkdirSync(folder, { recursive: true });
    this.#folders.add(folder);
  }
}
