import type { Gate } from "../../lib/model/gates.ts";
import { missingRun } from "./missing_run.ts";

const options = {
  commands: [
    ...[
      "npm",
      "pnpm",
      "yarn",
      "bun",
      "deno",
      "make",
      "just",
      "go",
      "cargo",
      "dotnet",
      "swift",
      "mix",
    ]
      .map((program) => `${program} test`),
    ...["mvn", "mvnw"].flatMap((program) => [`${program} test`, `${program} verify`]),
    ...["gradle", "gradlew"].flatMap((program) => [`${program} test`, `${program} check`]),
    ...["npm t", "node --test", "cargo nextest", "playwright test"],
    ...["vitest", "jest", "mocha", "ava", "pytest", "unittest", "tox", "rspec", "ctest", "bats"],
  ],
};

export const requireTests: Gate<"stop", typeof options> = {
  id: "require-tests",
  on: "stop",
  description: "Blocks a stop until tests have passed since the last source change",
  severity: "critical",
  optIn: true,
  options,
  check: (context) => missingRun(context, { kind: "test", noun: "the tests", ...context.options }),
};
