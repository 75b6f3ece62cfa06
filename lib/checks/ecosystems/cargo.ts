import { dirname, relative } from "@std/path";
import { projectStatePath } from "../../state/records.ts";
import { holds } from "../../system/folder.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { Folder } from "../_folder.ts";
import { isIgnored } from "../_is_ignored.ts";
import { detected, type Ecosystem } from "./_ecosystem.ts";

const MANIFEST = "Cargo.toml";
const WORKSPACE = /^\[workspace[\].]/m;

interface Metadata {
  packages: { name: string; manifest_path: string; dependencies: { name: string }[] }[];
}

export const cargo: Ecosystem = {
  name: "cargo",
  manifest: /^Cargo\.toml$/,
  sources: /\.rs$/,
  async read(folder) {
    const manifest = folder.readSettings(MANIFEST);
    const isWorkspace = WORKSPACE.test(manifest);
    // Without the flag, cargo would take the root's own crate or the default members alone.
    const all = isWorkspace && /^(\[package\]|default-members)/m.test(manifest);
    const check = (kind: "test" | "lint", command: string, source: string, flags = "") =>
      detected(folder, kind, `${command}${all ? " --workspace" : ""}${flags}`, source, {
        lock: `cargo ${folder.path}`,
        narrowed: isWorkspace ? `${command} {}${flags}` : undefined,
      });
    const clippy = clippyUse(folder, manifest);
    const lint = clippy ? [check("lint", "cargo clippy", clippy.source, clippy.flags)] : [];

    const table = manifest.match(/^\[workspace\]\n((?!\[).*\n?)*/m)?.[0] ?? "";
    const excluded = table.match(/^exclude\s*=\s*\[([^\]]*)/m)?.[1].match(/[^\s"',]+/g) ?? [];
    const isExcluded = ({ path }: Folder) =>
      excluded.some((each) => holds(relative(folder.root, folder.absolute(each)), path));
    const hasPlaceToBuild = Deno.env.get("CARGO_TARGET_DIR") || folder.has("target") ||
      folder.has(".cargo") || await isIgnored(folder, "target");
    const elsewhere = { CARGO_TARGET_DIR: projectStatePath(folder.root, "cargo", folder.path) };
    return [{
      ecosystem: cargo.name,
      folder: folder.path,
      checks: [check("test", "cargo test", MANIFEST), ...lint],
      env: hasPlaceToBuild ? undefined : elsewhere,
      absorbs: (below) =>
        isWorkspace && !isExcluded(below) && !WORKSPACE.test(below.readSettings(MANIFEST)),
    }];
  },
  async units(root, check) {
    const { askTool } = await import("./_ask_tool.ts");
    const command = ["cargo", "metadata", "--format-version=1", "--no-deps", "--offline"];
    const answer = await askTool(root, check, command, { RUSTUP_AUTO_INSTALL: "0" });
    return (JSON.parse(answer) as Metadata).packages.map((crate) => ({
      folder: relative(root, dirname(crate.manifest_path)),
      name: crate.name,
      needs: crate.dependencies.map(({ name }) => name),
      select: `-p ${shellQuote(crate.name)}`,
    }));
  },
};

/** Clippy counts where the project configures it or its CI runs it, and as strictly as there. */
function clippyUse(folder: Folder, manifest: string) {
  const root = folder.lineage.at(-1)!;
  const workflows = root.children.find(({ name }) => name === ".github")?.children
    .find(({ name }) => name === "workflows")?.namesLike(/\.ya?ml$/) ?? [];
  for (const source of [...workflows.map((f) => `.github/workflows/${f}`), ".gitlab-ci.yml"]) {
    const call = root.read(source).match(/^[^#\n]*(cargo (\+\S+ )?|command: )clippy.*/m)?.[0];
    if (!call) continue;
    const scope = ["--all-targets", "--all-features"].filter((flag) => call.includes(flag));
    const strict = /(-D ?|--deny[ =])warnings/.test(call) ? ["-- -D warnings"] : [];
    return { source, flags: [...scope, ...strict].map((flag) => ` ${flag}`).join("") };
  }
  const configured = /^\[(workspace\.)?lints\.clippy/m.test(manifest) ? MANIFEST : undefined;
  const source = folder.namesLike(/^\.?clippy\.toml$/)[0] ?? configured;
  return source ? { source, flags: "" } : undefined;
}
