// A release's npm packages: one with the binary for each platform, one with the `gate` command, and
// one that is a Claude Code plugin. The last two have the first as optional dependencies.
import { dirname } from "@std/path";
import { claude } from "../lib/agents/claude/setup.ts";
import { listFor, wantedEntries } from "../lib/agents/setup/_entries.ts";
import { PACKAGED_MARK } from "../lib/agents/setup/program.ts";
import { VERSION } from "../lib/model/version.ts";
import { outputOf, ROOT } from "./_steps.ts";

type PackageFiles = Record<string, string | Uint8Array | object>;

const DESCRIPTION = "Holds coding agents to a project's own checks, formatters and rules";

/** `folder` holds the binaries and NOTICES.txt, and gets the tarballs and marketplace.json. */
export async function buildPackages(name: string, platforms: string[], folder: string) {
  const locked: Record<string, object> = {};
  const optionalDependencies: Record<string, string> = {};
  for (const platform of platforms) {
    const [os, cpu] = platform.replace("macos", "darwin").split("-");
    const own = `${name}-${os}-${cpu}`;
    const where = { os: [os], cpu: [cpu] };
    const integrity = await pack(folder, { name: own, ...where, preferUnplugged: true }, {
      "bin/gate": await Deno.readFile(`${folder}/gate-${platform}`),
      [`bin/${PACKAGED_MARK}`]: "",
      "NOTICES.txt": await Deno.readTextFile(`${folder}/NOTICES.txt`),
    });
    optionalDependencies[own] = VERSION;
    locked[`node_modules/${own}`] = { version: VERSION, integrity, optional: true, ...where };
  }
  await pack(folder, { name, bin: { gate: "bin/gate.cjs" }, optionalDependencies }, {
    "bin/gate.cjs": launcher(name),
    "README.md": await Deno.readTextFile(`${ROOT}/README.md`),
  });

  const manifest = { name: `${name}-claude-plugin`, version: VERSION, optionalDependencies };
  await pack(folder, manifest, {
    ...pluginFiles(name),
    "README.md": await Deno.readTextFile(`${ROOT}/README.md`),
    "npm-shrinkwrap.json": {
      name: manifest.name,
      lockfileVersion: 3,
      packages: { "": manifest, ...locked },
    },
  });
  const source = { source: "npm", package: manifest.name, version: VERSION };
  const plugins = [{ name: "gate", description: DESCRIPTION, source }];
  const marketplace = {
    name: "gate",
    description: DESCRIPTION,
    owner: { name: "The gate authors" },
    plugins,
  };
  await Deno.writeTextFile(`${folder}/marketplace.json`, asJson(marketplace));
}

/** Only a person's commands pay for starting Node: hooks call the binary itself. */
function launcher(name: string): string {
  return `#!/usr/bin/env node
const own = \`${name}-\${process.platform}-\${process.arch}\`;
let binary;
try {
  binary = require.resolve(\`\${own}/bin/gate\`);
} catch {
  console.error(\`gate: \${own} is not installed. gate runs on Linux and macOS, and needs its optional dependencies.\`);
  process.exit(127);
}
// The binary hears Ctrl-C itself, and says how it ended.
process.on("SIGINT", () => {});
const child = require("node:child_process").spawn(binary, process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGTERM", "SIGHUP"]) process.on(signal, () => child.kill(signal));
child.on("exit", (code, signal) => process.exit(code ?? 128 + require("node:os").constants.signals[signal]));
`;
}

function pluginFiles(name: string): PackageFiles {
  const entries = Object.entries(wantedEntries(claude, "plugin"));
  return {
    ".claude-plugin/plugin.json": {
      name: "gate",
      version: VERSION,
      description: DESCRIPTION,
      author: { name: "The gate authors" },
      license: "MIT",
    },
    "hooks/hooks.json": {
      hooks: Object.fromEntries(
        [...Map.groupBy(entries, ([name]) => listFor(name))].map((
          [event, own],
        ) => [event, own.map(([, entry]) => entry)]),
      ),
    },
    "commands/force-exit.md": claude.forceExitCommand!.text,
    "bin/gate": `#!/bin/sh\nset -- "\${0%/*}"/../node_modules/${name}-*/bin/gate "$@"\nexec "$@"\n`,
  };
}

/** Packs a tarball into `folder`, and gives its integrity. */
async function pack(folder: string, manifest: object, files: PackageFiles): Promise<string> {
  const staged = await Deno.makeTempDir({ prefix: "gate-package-" });
  const all: PackageFiles = {
    "package.json": { ...manifest, version: VERSION, description: DESCRIPTION, license: "MIT" },
    "LICENSE": await Deno.readTextFile(`${ROOT}/LICENSE`),
    ...files,
  };
  try {
    for (const [path, content] of Object.entries(all)) {
      const text = typeof content === "string" ? content : undefined;
      const bytes = content instanceof Uint8Array
        ? content
        : new TextEncoder().encode(text ?? asJson(content));
      await Deno.mkdir(dirname(`${staged}/${path}`), { recursive: true });
      await Deno.writeFile(`${staged}/${path}`, bytes, {
        mode: path.startsWith("bin/gate") ? 0o755 : 0o644,
      });
    }
    const report = await outputOf(["npm", "pack", "--json", "--pack-destination", folder], staged);
    return JSON.parse(report)[0].integrity;
  } finally {
    await Deno.remove(staged, { recursive: true });
  }
}

function asJson(value: unknown): string {
  return `${JSON.stringify(value, null, 2)}\n`;
}
