// Which uncommitted files are work, and which an install or a build makes again.
import { basename, dirname, join, relative } from "@std/path";
import { isCodeFile } from "../../lib/catalog/languages/mod.ts";
import {
  isBuildOutput,
  isCache,
  isForeign,
  isInstalled,
  isLeftover,
  isLocalData,
  isManifest,
} from "../../lib/catalog/paths.ts";
import { MAX_CONFIG_BYTES } from "../../lib/model/limits.ts";
import type { Project } from "../../lib/model/project.ts";
import { exists, isFolder, linkStatOf, listFolder, readText } from "../../lib/system/files.ts";
import { pathsUp } from "../../lib/system/folder.ts";
import { git } from "../../lib/system/git.ts";

/** `none` is never saved. `little` is saved where there is room, and is no reason to deny. */
export type Value = "none" | "little" | "work";

export class Worth {
  readonly #tracksFiles = new Map<string, Promise<boolean>>();
  readonly #buildTexts = new Map<string, string>();

  constructor(readonly project: Project) {}

  async of(file: string, kind: "tracked" | "untracked" | "ignored"): Promise<Value> {
    const path = this.#pathOf(file);
    if (kind === "tracked") return isInstalled(path) ? "none" : "work";
    if (isInstalled(path) || isCache(path) || isCache(`${path}/`)) return "none";
    // A folder named `build` can be source, and then git tracks something in it.
    const output = pathsUp(path).findLast((up) =>
      isBuildOutput(basename(up)) && isFolder(join(this.project.root, up))
    );
    if (output && (kind === "ignored" && output === path || !await this.#isSource(output))) {
      return "none";
    }
    if (kind === "untracked" || isLocalData(path) || isFolder(file) && !isForeign(path)) {
      return "work";
    }
    if (isForeign(path)) return "none";
    return isLeftover(path) || this.#looksBuilt(path) ? "little" : "work";
  }

  /** The same without asking git, for a file that is removed by its name. */
  ofNamed(file: string): Value {
    const path = this.#pathOf(file);
    if (isLocalData(path)) return "work";
    return isBuildOutput(dirname(path)) ? "none" : isLeftover(path) ? "little" : "work";
  }

  /** For a folder inside one that git ignores. */
  isRemadeFolder(folder: string): boolean {
    return isForeign(basename(folder)) || isBuildOutput(basename(folder));
  }

  #isSource(folder: string): Promise<boolean> {
    if (!this.#tracksFiles.has(folder)) {
      const listing = git(this.project.root, ["ls-files", "-z", "--", `:(literal)${folder}`]);
      this.#tracksFiles.set(
        folder,
        listing.then((names) =>
          names.split("\0").some((name) => name && basename(name)[0] !== ".")
        ),
      );
    }
    return this.#tracksFiles.get(folder)!;
  }

  /** An ignored program, code beside its source, or code in a folder that a manifest names. */
  #looksBuilt(path: string): boolean {
    const file = join(this.project.root, path);
    if (!basename(path).includes(".")) return ((linkStatOf(file)?.mode ?? 0) & 0o100) !== 0;
    if (!isCodeFile(path) && !/\.(css|html|json)$/.test(path)) return false;
    if (file.endsWith(".js") && exists(file.replace(/js$/, "ts"))) return true;
    return pathsUp(path).slice(0, -1).some((up) =>
      this.#buildTextOf(dirname(up)).split(/[^\w.@-]+/).includes(basename(up))
    );
  }

  #buildTextOf(folder: string): string {
    if (!this.#buildTexts.has(folder)) {
      const at = join(this.project.root, folder);
      const names = listFolder(at).map(({ name }) => name).filter((name) =>
        isManifest(name) || /config.*\.json$/.test(name)
      );
      this.#buildTexts.set(
        folder,
        names.map((name) => readText(join(at, name), MAX_CONFIG_BYTES)).join("\n"),
      );
    }
    return this.#buildTexts.get(folder)!;
  }

  #pathOf(file: string): string {
    return relative(this.project.root, file);
  }
}
