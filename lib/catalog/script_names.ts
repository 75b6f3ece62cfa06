import type { CheckKind } from "../model/checks.ts";

/** Scripts that run the quick tests alone. */
export const QUICK_TEST_NAMES = [
  ...["test:unit", "tests:unit", "unit:test", "unit:tests", "unit", "unittest", "unittests"],
  ...["test:short", "test:fast", "test:quick"],
];

/** The usual names of each kind of script or target, best first. */
export const SCRIPT_NAMES: Partial<Record<CheckKind, string[]>> = {
  test: ["test", "tests", "test:ci", "test:run", "test:once", ...QUICK_TEST_NAMES],
  lint: ["lint", "lint:check", "lint:ci", "check:lint", "test:lint", "lint:js", "eslint"],
  format: ["format:check", "check:format", "fmt:check", "check:fmt", "prettier:check"],
  typecheck: [
    ...["typecheck", "type:check", "types:check", "check:types", "check:type", "test:types"],
    ...["test:typecheck", "lint:types", "lint:tsc", "ts:check", "tsc:check", "check:ts", "mypy"],
  ],
};

/** Names that mean something else elsewhere, so the script's steps have to tell. */
export const VAGUE_SCRIPT_NAMES: Partial<Record<CheckKind, string[]>> = {
  test: ["check", "test:watch"],
  lint: ["check", "lint:fix"],
  typecheck: ["tsc", "types", "check", "compile"],
};
