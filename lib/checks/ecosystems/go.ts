import { join, relative } from "@std/path";
import { homeFolder, listFolder } from "../../system/files.ts";
import { which } from "../../system/which.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { detected, type Ecosystem } from "./_ecosystem.ts";

const LISTING = "{{.Dir}}\t{{.ImportPath}}\t{{.Imports}} {{.TestImports}} {{.XTestImports}}";
/** With these, a test can build or read any package without importing it. */
const REACHES_ANYTHING = /^(os\/exec|go\/(build|parser)|golang\.org\/x\/tools\/go\/packages)$/;

export const go: Ecosystem = {
  name: "go",
  manifest: /^go\.mod$/,
  sources: /\.go$/,
  read(folder) {
    const manifest = folder.read("go.mod");
    const overAll = (kind: "test" | "lint", command: string) =>
      detected(folder, kind, `${command} ./...`, "go.mod", { narrowed: `${command} {}` });
    const [config] = folder.lineage.flatMap((f) => f.namesLike(/^\.golangci\.(ya?ml|toml|json)$/));
    const fixes = folder.lineage.some((f) =>
      config && /^ *fix\s*[:=]\s*true/m.test(f.read(config))
    );
    const lint = config && which("golangci-lint")
      // It refuses to run twice at once.
      ? detected(folder, "lint", `golangci-lint run${fixes ? " --fix=false" : ""}`, config, {
        lock: "golangci-lint",
      })
      : overAll("lint", "go vet");
    return [{
      ecosystem: go.name,
      folder: folder.path,
      name: manifest.match(/^module\s+"?([^\s"]+)/m)?.[1],
      needs: manifest.match(/(?<!\S)\S+(?= v\d)/g) ?? [],
      checks: [overAll("test", "go test"), lint],
      env: hasOwnToolchain(manifest) ? { GOTOOLCHAIN: "auto" } : undefined,
    }];
  },
  async units(root, check) {
    const { askTool } = await import("./_ask_tool.ts");
    const command = ["go", "list", "-f", LISTING, "./..."];
    const rows = (await askTool(root, check, command, { GOPROXY: "off" })).trim().split("\n")
      .map((line) => line.split("\t"));
    const everything = rows.map(([, name]) => name);
    return rows.map(([folder, name, imports]) => {
      const needs = imports.split(/[\s[\]]+/);
      return {
        folder: relative(root, folder),
        name,
        needs: needs.some((need) => REACHES_ANYTHING.test(need)) ? everything : needs,
        select: shellQuote(`./${relative(join(root, check.folder), folder)}`),
      };
    });
  },
};

/** Checks download no toolchain, but can switch to one that Go has downloaded before. */
function hasOwnToolchain(manifest: string): boolean {
  if (Deno.env.has("GOTOOLCHAIN")) return false;
  const wanted = manifest.match(/^toolchain\s+go(\S+)/m) ?? manifest.match(/^go\s+(\S+)/m);
  const goPath = Deno.env.get("GOPATH")?.split(":")[0] || join(homeFolder(), "go");
  const cache = Deno.env.get("GOMODCACHE") || join(goPath, "pkg/mod");
  return listFolder(join(cache, "golang.org"))
    .some(({ name }) => name.startsWith("toolchain@") && name.includes(`-go${wanted?.[1]}.`));
}
