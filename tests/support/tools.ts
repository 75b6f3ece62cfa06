// The real programs that `deno task test` installs into .cache.
import { dirname, fromFileUrl, join } from "@std/path";
import { realPath } from "../../lib/system/files.ts";
import { which } from "../../lib/system/which.ts";

export const ROOT = dirname(dirname(dirname(fromFileUrl(import.meta.url))));
export const GATE = await currentBinary();
export const NODE_MODULES = realPath(join(ROOT, ".cache/npm/node_modules"));
export const CONDA_BIN = realPath(join(ROOT, ".cache/conda/bin"));
/** The heavy tools, which only `deno task test:toolchains` installs and runs. */
export const TOOLCHAINS = join(ROOT, ".cache/toolchains");
export const WITH_TOOLCHAINS = Deno.env.has("GATE_TEST_TOOLCHAINS");

/** OpenCode's own npm package would bring up to four builds of it, so the tests name one. */
const OPENCODE = `opencode-${Deno.build.os}-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}/bin`;
const FOLDERS = [join(NODE_MODULES, ".bin"), join(NODE_MODULES, OPENCODE), CONDA_BIN];
if (WITH_TOOLCHAINS) FOLDERS.unshift(join(TOOLCHAINS, "bin"), join(TOOLCHAINS, "lib/dotnet"));

/** The binary of today's sources. A unit test gets a path that names why it cannot be started. */
async function currentBinary() {
  if (Deno.mainModule.includes("/tests/unit/")) return "/unit-tests-have-no-binary";
  if (!Deno.env.has("GATE_TEST_BUILT")) {
    await (await import("../../scripts/ensure_built.ts")).ensureBuilt();
  }
  return join(ROOT, "dist/gate");
}

/** The path of a test tool: the pinned copy if there is one, else the machine's. */
export function tool(name) {
  return name === "deno" ? Deno.execPath() : which(name, FOLDERS) ?? which(name);
}

/** A test that needs programs. A missing one is a named skip for a user and a failure in CI. */
export function testWith(names, title, body) {
  const missing = names.filter((name) => !tool(name)).join(", ");
  if (!missing) return Deno.test(title, body);
  Deno.test({
    name: `${title} (needs ${missing})`,
    ignore: !Deno.env.get("CI"),
    fn() {
      throw new Error(`Not installed: ${missing}`);
    },
  });
}
