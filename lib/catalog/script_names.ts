import type { CheckKind } from "../model/checks.ts";

/** The usual names of each kind of script or target, best first. */
export const SCRIPT_NAMES: Record<CheckKind, string[]> = {
  test: ["test", "tests", "test:ci", "test:run", "test:once", "test:unit", "unit:test", "unit"],
  lint: ["lint", "lint:check", "lint:ci", "check:lint", "test:lint", "lint:js", "eslint"],
  typecheck: [
    ...["typecheck", "type:check", "types:check", "check:types", "check:type", "test:types"],
    ...["test:typecheck", "lint:types", "lint:tsc", "ts:check", "tsc:check", "check:ts", "mypy"],
  ],
};

/** Names that mean something else elsewhere, so the script's steps have to tell. */
export const VAGUE_SCRIPT_NAMES: Record<CheckKind, string[]> = {
  test: ["check", "test:watch"],
  lint: ["check", "lint:fix"],
  typecheck: ["tsc", "types", "check", "compile"],
};
