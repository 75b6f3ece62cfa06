import type { Formatter } from "../lib/model/formatter.ts";

interface Manifest {
  package?: { edition?: string | { workspace: true } };
  workspace?: { package?: { edition?: string } };
}

const CONFIGS = ["rustfmt.toml", ".rustfmt.toml"];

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
