import { Folder } from "../../system/folder.ts";
import { which } from "../../system/which.ts";
import { goModules } from "../ecosystems/go_modules.ts";
import type { Tool, ToolSample } from "../types.ts";
import { readsLines } from "./_reading.ts";
import { isSet, settingsFile } from "./_settings.ts";

export const golangciLint: Tool = {
  commands: ["golangci-lint run"],
  kind: "lint",
  settings: [{ file: /^\.golangci\.(ya?ml|toml|json)$/ }],
  detect: {
    in: goModules,
    check({ place: { lineage } }) {
      const source = settingsFile(golangciLint, ...lineage);
      return source && which("golangci-lint") ? { ...commandIn(lineage[0]), source } : undefined;
    },
  },
  fromCi: (_, folder) => commandIn(folder),
  // By default it prints only some of the findings, so old ones could hide a new one.
  addedArgs: () => ["--max-issues-per-linter=0", "--max-same-issues=0"],
  foundNothing: /no go files to analyze/,
  cannotStart: [/^Error: (?:can't load config|.*configuration file for golangci-lint v).*/m],
  ...readsLines({ count: /^(\d+) issues:$/, stops: /\(typecheck\)$|^level=error/ }),
};

function commandIn({ lineage }: Folder) {
  const fixes = lineage.some((folder) => isSet(folder, golangciLint, /^ *fix\s*[:=]\s*true/m));
  // It refuses to run twice at once.
  return { run: `golangci-lint run${fixes ? " --fix=false" : ""}`, lock: "golangci-lint" };
}

export const samples = (): ToolSample[] => [{
  needs: { programs: ["golangci-lint", "go"], replay: "golangci_lint" },
  files: { "go.mod": "module example.test/sum\n\ngo 1.21\n", ".golangci.yml": 'version: "2"\n' },
  check: ["lint", "golangci-lint run"],
  source: {
    file: "sum.go",
    start: "package sum\n",
    old: "var stale = 1\n",
    fresh: "var recent = 1\n",
  },
  shows: /sum\.go:2: var recent is unused/,
  weakened: { ".golangci.yml": 'version: "2"\nlinters:\n  disable: [unused]\n' },
}];
