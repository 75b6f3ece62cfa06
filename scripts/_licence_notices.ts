import { listFolder, readText } from "../lib/system/files.ts";
import { outputOf, ROOT } from "./_steps.ts";

interface ModuleGraph {
  modules: { npmPackage?: string }[];
  npmPackages: Record<
    string,
    { name: string; version: string; dependencies: string[]; localPath: string }
  >;
}

const RUNTIME = "Deno, whose runtime is part of the binary. The notices of what Deno itself " +
  "contains, such as V8, are in its source: https://github.com/denoland/deno";

/** The licence of every library that `main.ts` can bring into the binary. */
export async function licenceNotices(): Promise<string> {
  const graph: ModuleGraph = JSON.parse(
    await outputOf([Deno.execPath(), "info", "--json", "main.ts"]),
  );
  const ids = new Set(graph.modules.flatMap(({ npmPackage }) => npmPackage ?? []));
  // A set's loop also visits what is added during it.
  for (const id of ids) for (const next of graph.npmPackages[id].dependencies) ids.add(next);
  const notices = [...ids].sort().map((id) => {
    const { name, version, localPath } = graph.npmPackages[id];
    const files = listFolder(localPath).filter((file) => /^(licen[cs]e|notice)/i.test(file.name));
    const texts = files.flatMap((file) => readText(`${localPath}/${file.name}`)?.trim() ?? []);
    // This package republishes Deno's standard library, without its licence file.
    if (name === "deno-std") texts.push(denoLicence());
    if (!texts.length) throw new Error(`Cannot find the licence of ${id} in ${localPath}`);
    return [`${name} ${version}`, ...texts].join("\n\n");
  });
  return `${[`${RUNTIME}\n\n${denoLicence()}`, ...notices].join(`\n\n${"-".repeat(80)}\n\n`)}\n`;
}

/** The MIT licence, as gate's own is, with Deno's copyright line. */
function denoLicence(): string {
  return Deno.readTextFileSync(`${ROOT}/LICENSE`).trim()
    .replace(/^Copyright.*/m, "Copyright 2018-2026 the Deno authors");
}
