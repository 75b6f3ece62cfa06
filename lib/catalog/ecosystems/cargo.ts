import { dirname, join, relative } from "@std/path";
import { Folder, isIgnored } from "../../system/folder.ts";
import { fieldsOf, textsOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { rust } from "../languages/rust.ts";
import type { Ecosystem } from "../types.ts";

export const CARGO_TOML = "Cargo.toml";

interface Metadata {
  packages: { name: string; manifest_path: string; dependencies: { name: string }[] }[];
}

export const cargo: Ecosystem = {
  name: "cargo",
  manifests: /^Cargo\.toml$/,
  keepsEveryVersion: true,
  language: rust,
  outputs: ["target"],
  env: { RUSTUP_AUTO_INSTALL: "0" },
  async read(place, storage) {
    const { parseToml } = await import("../../text/toml.ts");
    const workspaceOf = (folder: Folder) => folder.parsed(CARGO_TOML, parseToml)?.workspace;
    const excluded = textsOf(fieldsOf(workspaceOf(place)).exclude).map((path) => place.at(path));
    const hasPlaceToBuild = Deno.env.get("CARGO_TARGET_DIR") || place.has("target") ||
      place.has(".cargo") || await isIgnored(place.at("target"));
    return {
      place,
      env: hasPlaceToBuild ? undefined : { CARGO_TARGET_DIR: storage("build", place.path) },
      absorbs: (below) =>
        !!workspaceOf(place) && !workspaceOf(below) &&
        !excluded.some((folder) => below.lineage.includes(folder)),
    };
  },
  async units(ask, { files: { root } }) {
    const command = ["cargo", "metadata", "--format-version=1", "--no-deps", "--offline"];
    const metadata: Metadata = JSON.parse(await ask(command));
    return metadata.packages.map((crate) => ({
      folder: relative(root, dirname(crate.manifest_path)),
      name: crate.name,
      needs: crate.dependencies.map(({ name }) => name),
      select: `-p ${shellQuote(crate.name)}`,
    }));
  },
  // A shared build folder would mix the two trees.
  inCopy: ({ storage }) => ({
    CARGO_BUILD_BUILD_DIR: join(storage, "target"),
    CARGO_TARGET_DIR: join(storage, "target"),
  }),
};
