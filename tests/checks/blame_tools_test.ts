import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { ROOT, testWith } from "../support/tools.ts";
import { checkedProject, copyLog, ONE_OF_EACH, ONLY_OLD, playTurn } from "./_checked_project.ts";

const jsTests = (preamble, equal) => ({
  file: "sum.test.js",
  start: `${preamble}\n`,
  old: `it("stale", () => ${equal("1 + 1", 3)});\n`,
  fresh: `it("recent", () => ${equal("2 + 2", 5)});\n`,
  shows: /sum\.test\.js:2 recent[^]*5/,
});
const ASSERT = 'const assert = require("node:assert");';
const asserted = (actual, expected) => `assert.equal(${actual}, ${expected})`;
const expected = (actual, value) => `expect(${actual}).toBe(${value})`;
const nodeTest = jsTests(`${ASSERT} const { it } = require("node:test");`, asserted);
const typeErrors = {
  file: "main.ts",
  old: 'export const stale: number = "a";\n',
  fresh: "export const recent: string = 1;\n",
  shows: /main\.ts:1 TS2322: Type 'number' is not assignable/,
};
const GO = { tools: ["go"], files: { "go.mod": "module example.test/sum\n\ngo 1.21\n" } };
const CARGO = {
  tools: ["cargo", "rustc", "rustdoc", "cargo-clippy", "clippy-driver"],
  files: {
    "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
    ".gitignore": "target\nCargo.lock\n",
  },
  file: "src/lib.rs",
};

/** Each file is `start`, then `fresh` if the turn adds it, then `old`, which so moves down. */
const TOOLS = {
  "vitest run": {
    packages: ["vitest"],
    ...jsTests('import { expect, it } from "vitest";', expected),
  },
  "jest": { packages: ["jest"], ...jsTests("", expected) },
  "mocha sum.test.js": { packages: ["mocha"], ...jsTests(ASSERT, asserted) },
  "node --test": nodeTest,
  "node --test --test-reporter=tap": nodeTest,
  "tsc --noEmit": {
    packages: ["typescript"],
    ...typeErrors,
    files: { "tsconfig.json": { compilerOptions: { types: [], lib: ["es5"] } } },
  },
  "eslint main.js": {
    packages: ["eslint"],
    files: { "eslint.config.mjs": 'export default [{ rules: { "no-undef": "error" } }];\n' },
    file: "main.js",
    old: "stale();\n",
    fresh: "recent();\n",
    shows: /main\.js:1 no-undef: 'recent' is not defined/,
  },
  "biome lint main.js": {
    packages: ["@biomejs/biome"],
    file: "main.js",
    old: "export const stale = (a) => a == 1;\n",
    fresh: "debugger;\n",
    shows: /main\.js:1 lint\/suspicious\/noDebugger: /,
  },
  "deno test --no-check": {
    tools: ["deno"],
    ...jsTests('import assert from "node:assert"; const it = Deno.test;', asserted),
  },
  "deno lint": {
    tools: ["deno"],
    file: "main.ts",
    old: "const stale = 1;\n",
    fresh: "const recent = 1;\n",
    shows: /main\.ts:1 no-unused-vars: `recent` is never used/,
  },
  "deno check main.ts": { tools: ["deno"], ...typeErrors },
  "pytest": {
    tools: ["pytest"],
    file: "test_sum.py",
    old: "def test_stale():\n    assert [object()] == [1]\n",
    fresh: "def test_recent():\n    assert 2 + 2 == 5\n",
    shows: /test_sum\.py:2 test_recent: assert \(2 \+ 2\) == 5/,
  },
  "ruff check": {
    tools: ["ruff"],
    file: "main.py",
    old: "print(stale)\n",
    fresh: "print(recent)\n",
    shows: /main\.py:1 F821: Undefined name `recent`/,
  },
  "mypy main.py": {
    tools: ["mypy"],
    file: "main.py",
    old: 'stale: int = "a"\n',
    fresh: "recent: str = 1\n",
    shows: /main\.py:1 assignment: .*has type "int"/,
  },
  "go test ./...": {
    ...GO,
    file: "sum/sum_test.go",
    start: 'package sum\nimport "testing"\n',
    old: 'func TestStale(t *testing.T) { t.Error("got 2") }\n',
    fresh: 'func TestRecent(t *testing.T) { t.Error("got 4") }\n',
    shows: /sum\/sum_test\.go:3 TestRecent: got 4/,
  },
  "go vet ./...": {
    ...GO,
    file: "sum.go",
    start: "package sum\n",
    old: "func A(stale int) { stale = stale }\n",
    fresh: "func B(recent int) { recent = recent }\n",
    shows: /sum\.go:2: self-assignment of recent/,
  },
  "cargo test": {
    ...CARGO,
    old: "#[test] fn stale() { assert_eq!(1 + 1, 3); }\n",
    fresh: "#[test] fn recent() { assert_eq!(2 + 2, 5); }\n",
    shows: /src\/lib\.rs:1 recent\n.*\n +left: 4\n +right: 5/,
  },
  "cargo clippy -- -D warnings": {
    ...CARGO,
    old: "pub fn a() { let stale = 1; }\n",
    fresh: "pub fn b() { let recent = 1; }\n",
    shows: /src\/lib\.rs:1: unused variable: `recent`/,
  },
  // Maven needs a network, so a script plays back what it printed for these two states.
  "./mvnw -B test": {
    files: {
      "mvnw": `#!/bin/sh
        grep -q recent Calc.java && name=maven_two || name=maven_one
        sed "s|/project|$PWD|" "${ROOT}/tests/fixtures/outputs/$name.txt"; exit 1`,
    },
    file: "Calc.java",
    old: "// stale\n",
    fresh: "// recent\n",
    shows: /CalcTest\.java:5 ex\.CalcTest\.recent: .*expected: <5> but was: <4>/,
  },
};

for (const [command, tool] of Object.entries(TOOLS)) {
  const { tools = [], packages, files, file, start = "", old, fresh, shows } = tool;
  testWith(tools, `${command}: a new failure blocks, and an old one only once`, async () => {
    const manifest = packages && { "package.json": { scripts: { test: command } } };
    await using box = await checkedProject(
      packages ? "npm test" : command,
      { ...files, ...manifest, [file]: start + old },
      { tools },
    );
    if (packages) box.linkPackages(packages);
    box.env.GOCACHE = `${ROOT}/.cache/go-build`;

    const { agent, block } = await playTurn(box, { [file]: start + fresh + old });
    assertStringIncludes(block, ONE_OF_EACH, [block, ...copyLog(box)].join("\n"));
    assertMatch(block, shows);
    assert(!/stale|node_modules|node:internal/i.test(block), block);
    assert(!block.includes(box.root), block);

    await agent.write(file, `${start}\n${old}`);
    assertStringIncludes((await agent.stop()).block, ONLY_OLD);
    const released = await agent.stop();
    assertEquals(released.block, undefined);
    assertStringIncludes(released.notice, "failures from before this turn remain: 1 in test");
    assertEquals(box.log().at(-1).outcome, "unverified");
    assertEquals(copyLog(box).length, 1);
  });
}
