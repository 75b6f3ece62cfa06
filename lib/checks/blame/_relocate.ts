import { toFileUrl } from "@std/path";
import { escape } from "@std/regexp";

/** Rewrites each absolute path and file URL in `text` that is `from` or lies below it. */
export function relocate(text: string, from: string, to: string): string {
  const [fromUrl, toUrl] = [from, to].map((folder) => toFileUrl(folder).href);
  const path = String.raw`(?:${escape(fromUrl)}|(?<![\w.-])${escape(from)})(?![\w.-])`;
  return text.replace(new RegExp(path, "g"), (found) => found === fromUrl ? toUrl : to);
}
