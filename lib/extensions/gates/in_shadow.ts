import { dirname, join } from "@std/path";
import { foldersUp, isInside, listFolder, remove, statOf } from "../../system/files.ts";

/**
 * Does `work` on a stand-in for the project in which `texts` replace some files.
 * It is a temporary folder of links, so the project is left as it is, and it serves
 * a gate however that reads files. `copied` are real files there, for gates that skip links.
 */
export async function inShadow<T>(
  root: string,
  texts: Map<string, string>,
  copied: string[],
  work: (shadow: string) => Promise<T>,
): Promise<T> {
  const shadow = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gate-shadow-" }));
  const real = new Set(
    [...texts.keys(), ...copied.filter((path) => statOf(join(root, path))?.isFile)]
      .filter((path) => isInside(root, join(root, path))),
  );
  const folders = new Set([...real].flatMap((path) => foldersUp(dirname(path), ".")));
  try {
    for (const folder of folders) {
      Deno.mkdirSync(join(shadow, folder), { recursive: true });
      for (const { name } of listFolder(join(root, folder))) {
        const path = join(folder, name);
        if (real.has(path) || folders.has(path)) continue;
        Deno.symlinkSync(join(root, path), join(shadow, path));
      }
    }
    for (const path of real) {
      const text = texts.get(path);
      if (text === undefined) Deno.copyFileSync(join(root, path), join(shadow, path));
      else Deno.writeTextFileSync(join(shadow, path), text);
    }
    return await work(shadow);
  } finally {
    remove(shadow);
  }
}
