import { which } from "../../system/which.ts";
import { goModules } from "../ecosystems/go_modules.ts";
import type { Tool } from "../types.ts";
import { isSet, settingsFile } from "./_settings.ts";

export const golangciLint: Tool = {
  commands: ["golangci-lint"],
  kind: "lint",
  settings: [{ file: /^\.golangci\.(ya?ml|toml|json)$/ }],
  detect: {
    in: goModules,
    check({ place: { lineage } }) {
      const source = settingsFile(golangciLint, ...lineage);
      if (!source || !which("golangci-lint")) return undefined;
      const fixes = lineage.some((folder) => isSet(folder, golangciLint, /^ *fix\s*[:=]\s*true/m));
      // It refuses to run twice at once.
      return {
        run: `golangci-lint run${fixes ? " --fix=false" : ""}`,
        source,
        lock: "golangci-lint",
      };
    },
  },
};
