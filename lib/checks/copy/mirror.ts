import { dirname, join, relative, resolve, toFileUrl } from "@std/path";
import { escape } from "@std/regexp";
import { isCodeFile } from "../../catalog/languages/mod.ts";
import { isManifest } from "../../catalog/paths.ts";
import { exactText, isInside, orUndefined, realPath, remove } from "../../system/files.ts";

const MAX_COPIED_BYTES = 2 * 2 ** 30;
const MAX_SECONDS = 60;
const MAX_RELOCATED_BYTES = 2 ** 20;
/** Launchers, editable installs and settings, which may hold the project's own path. */
const MAY_NAME_ROOT =
  /(^|\/)(\.?bin\/[^/.]+|_+editable[^/]*|\.env[^/]*)$|\.(pth|egg-link|sh|toml|ini|cfg|work)$/;

/** Puts a project's files into another folder, so that none of its own leads back to it. */
export class Mirror {
  readonly #folders = new Set<string>();
  readonly #deadline = Date.now() + MAX_SECONDS * 1000;
  #bytes = 0;

  constructor(readonly original: string, readonly root: string) {}

  /** Sockets and pipes are left out. */
  copy(path: string, stat: Deno.FileInfo): void {
    const from = join(this.original, path);
    if (stat.isSymlink) return this.link(path, Deno.readLinkSync(from));
    if (stat.isDirectory) return this.#makeFolder(join(this.root, path));
    if (!stat.isFile) return;
    if (stat.size <= MAX_RELOCATED_BYTES && mayNameRoot(path)) {
      return this.write(path, Deno.readFileSync(from), stat.mode! & 0o777);
    }
    if ((this.#bytes += stat.size) > MAX_COPIED_BYTES) throw new Error("it would be over 2 GB");
    Deno.copyFileSync(from, this.#prepare(path));
  }

  /** Lets the copy use the project's own file or folder. */
  share(path: string): void {
    Deno.symlinkSync(join(this.original, path), this.#prepare(path));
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
      : resolve(realPath(join(this.original, dirname(path))), target);
    const inside = [reached, realPath(reached)].find((each) => isInside(this.original, each));
    const to = this.#prepare(path);
    const moved = inside && relative(dirname(to), join(this.root, relative(this.original, inside)));
    Deno.symlinkSync(moved === undefined ? reached : moved || ".", to);
  }

  remove(path: string): void {
    const target = join(this.root, path);
    // Below a link, this would remove what the link leads to.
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

function mayNameRoot(path: string): boolean {
  return MAY_NAME_ROOT.test(path) || isManifest(path) && !isCodeFile(path);
}

/** Rewrites each absolute path and file URL in `text` that is `from` or lies below it. */
export function relocate(text: string, from: string, to: string): string {
  const [fromUrl, toUrl] = [from, to].map((folder) => toFileUrl(folder).href);
  const path = String.raw`(?:${escape(fromUrl)}|(?<![\w.-])${escape(from)})(?![\w.-])`;
  return text.replace(new RegExp(path, "g"), (found) => found === fromUrl ? toUrl : to);
}
