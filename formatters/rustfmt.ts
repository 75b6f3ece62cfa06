import type { Formatter } from "../lib/model/formatter.ts";
import { textsOf } from "../lib/text/fields.ts";

interface Manifest {
  package?: { edition?: string | { workspace: true } };
  workspace?: { package?: { edition?: string } };
}

const CONFIGS = ["rustfmt.toml", ".rustfmt.toml"];
/** `#[rustfmt::skip] pub mod tables;` */
const SKIPPED_MODULE = /#\[rustfmt::skip\]\s*(?:#\[.*\]\s*)*(?:pub\S*\s+)?mod (\w+);/g;

// On stdin it formats this file alone. Given a path, it would follow each `mod` too.
export const rustfmt: Formatter = {
  name: "rustfmt",
  extensions: [".rs"],
  configs: [{ files: [...CONFIGS, "Cargo.toml"] }],
  unconfigured: "standard",
  async args({ texts, tomls }) {
    const edition = crateEdition(await tomls<Manifest>("Cargo.toml"));
    const configured = CONFIGS.flatMap(texts).some((text) => /^\s*edition\s*=/m.test(text));
    return !edition && configured ? [] : ["--edition", edition ?? "2021"];
  },
  async excludedBy({ path, texts, ignoredBy }) {
    const modules = path.replace(/\.rs$/, "").split("/");
    const parents = ["lib", "main", "mod", ...modules.slice(0, -1)].map((name) => `${name}.rs`);
    const skipper = parents.find((parent) =>
      texts(parent).some((text) =>
        [...text.matchAll(SKIPPED_MODULE)].some(([, name]) => modules.includes(name))
      )
    );
    if (skipper || !CONFIGS.flatMap(texts).some((text) => text.includes("ignore"))) return skipper;
    const { parseToml } = await import("../lib/text/toml.ts");
    return await ignoredBy(CONFIGS, (text) => textsOf(parseToml(text).ignore));
  },
  // It merges imports and derives, names the default ABI, and can shorten `a: a` to `a`.
  rewords: () => [
    /\b(pub(\(\w+\))? )?use\s[\w\s:{},*#]+;/g,
    /#\[derive/g,
    /(?<=extern) "C"/g,
    /\b(\w+):\s*(?=\1\s*[,}])/g,
  ],
  startsBesideFile: true,
  // Rustup would fetch the toolchain that the project pins.
  env: { RUSTUP_AUTO_INSTALL: "0" },
  sample: {
    file: "src/lib.rs",
    before: "pub async fn a( ){b().await}\n",
    after: "pub async fn a() {\n    b().await\n}\n",
    project: { "Cargo.toml": '[package]\nname = "a"\nedition = "2021"\n' },
  },
};

function crateEdition(manifests: Manifest[]): string | undefined {
  const crate = manifests.find((manifest) => manifest.package)?.package;
  if (!crate) return undefined;
  if (typeof crate.edition !== "object") return crate.edition ?? "2015";
  return manifests.find(({ workspace }) => workspace)?.workspace?.package?.edition;
}
