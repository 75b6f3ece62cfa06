import type { Gate } from "../../lib/model/gates.ts";
import { missingRun } from "./missing_run.ts";

const options = {
  commands: [
    ...["npm", "pnpm", "yarn", "bun", "deno", "make", "just", "biome"]
      .map((program) => `${program} lint`),
    ...["biome check", "biome ci", "ruff check", "go vet", "cargo clippy", "mvn checkstyle:check"],
    ...["eslint", "oxlint", "flake8", "pylint", "golangci-lint", "staticcheck", "shellcheck"],
  ],
};

export const requireLint: Gate<"stop", typeof options> = {
  id: "require-lint",
  on: "stop",
  description: "Blocks a stop until a linter has passed since the last source change",
  severity: "critical",
  optIn: true,
  options,
  check: (context) => missingRun(context, { kind: "lint", noun: "the linter", ...context.options }),
};
