import { join, relative } from "@std/path";
import { homeFolder, listFolder } from "../../system/files.ts";
import { Folder } from "../../system/folder.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { go } from "../languages/go.ts";
import type { Ecosystem } from "../types.ts";

const LISTING = "{{.Dir}}\t{{.ImportPath}}\t{{.Imports}} {{.TestImports}} {{.XTestImports}}";
/** With these, a test can build or read any package without importing it. */
const REACHES_ANYTHING = ["os/exec", "go/build", "go/parser", "golang.org/x/tools/go/packages"];

export const goModules: Ecosystem = {
  name: "go",
  manifests: /^go\.mod$/,
  keepsEveryVersion: true,
  language: go,
  lockFiles: ["go.sum", "go.work.sum"],
  env: { GOTOOLCHAIN: "local" },
  read: (place) => ({
    place,
    name: modulePathOf(place),
    needs: place.read("go.mod").match(/(?<!\S)\S+(?= v\d)/g) ?? [],
    env: hasOwnToolchain(place.read("go.mod")) ? { GOTOOLCHAIN: "auto" } : undefined,
  }),
  async units(ask, module) {
    const listing = await ask(["go", "list", "-f", LISTING, "./..."], { GOPROXY: "off" });
    const rows = listing.trim().split("\n").map((line) => line.split("\t"));
    const everything = rows.map(([, name]) => name);
    return rows.map(([folder, name, imports]) => {
      const needs = imports.split(/[\s[\]]+/);
      return {
        folder: relative(module.files.root, folder),
        name,
        needs: needs.some((need) => REACHES_ANYTHING.includes(need)) ? everything : needs,
        select: shellQuote(`./${relative(module.absolute(), folder)}`),
      };
    });
  },
  // The linter's cache would give the copy's findings the paths of the project.
  inCopy: ({ scratch }) => ({ GOLANGCI_LINT_CACHE: join(scratch, "golangci-lint") }),
};

export function modulePathOf(folder: Folder): string | undefined {
  return folder.read("go.mod").match(/^module\s+"?([^\s"]+)/m)?.[1];
}

/** Checks download no toolchain, but can switch to one that Go has downloaded before. */
function hasOwnToolchain(manifest: string): boolean {
  if (Deno.env.has("GOTOOLCHAIN")) return false;
  const wanted = manifest.match(/^toolchain\s+go(\S+)/m) ?? manifest.match(/^go\s+(\S+)/m);
  const goPath = Deno.env.get("GOPATH")?.split(":")[0] || join(homeFolder(), "go");
  const cache = Deno.env.get("GOMODCACHE") || join(goPath, "pkg/mod");
  return listFolder(join(cache, "golang.org"))
    .some(({ name }) => name.startsWith("toolchain@") && name.includes(`-go${wanted?.[1]}.`));
}
