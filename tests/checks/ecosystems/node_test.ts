import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../../support/projects.ts";
import { sandbox } from "../../support/sandbox.ts";
import { testWith } from "../../support/tools.ts";
import { testDetection } from "../_dry_run.ts";

const scripts = (scripts, more) => ({ "package.json": { scripts, ...more } });
const USUAL = { test: "vitest", lint: "eslint ." };
const TSC = { "node_modules/.bin/tsc": "#!/bin/sh\n" };
const skipped = (why) => `skipped: ${why}; give it a command in the config`;

testDetection({
  "the usual scripts run with npm": [
    scripts({ ...USUAL, typecheck: "tsc --noEmit", build: "tsc", format: "prettier --write ." }),
    { test: "npm test", lint: "npm run lint", typecheck: "npm run typecheck" },
  ],
  "a lock file names the package manager": [
    { ...scripts(USUAL), "bun.lock": "" },
    { test: "bun run test", lint: "bun run lint" },
  ],
  "the packageManager field wins over a stray lock file": [
    { ...scripts(USUAL, { packageManager: "yarn@4.1.0" }), "package-lock.json": {} },
    { test: "yarn test", lint: "yarn run lint" },
  ],
  "a bun project needs no test script": [
    { ...scripts({}), "bun.lock": "", "src/a.test.ts": "" },
    { test: "bun test" },
  ],
  "other common names of scripts are known": [
    scripts({ "test:unit": "jest", "lint:check": "eslint .", "check-types": "tsc --noEmit" }),
    { test: "npm run test:unit", lint: "npm run lint:check", typecheck: "npm run check-types" },
  ],
  "a vague name counts for what its command does": [
    scripts({ check: "svelte-kit sync && svelte-check", tsc: "tsc", types: "typegen" }),
    { typecheck: "npm run check" },
  ],
  "npm's placeholder is no test": [
    scripts({ test: 'echo "Error: no test specified" && exit 1' }),
    {},
  ],
  "a script that only fails or only passes is a check all the same": [
    scripts({ test: "echo broken && exit 1", lint: "true" }),
    { test: "npm test", lint: "npm run lint" },
  ],
  "a script that runs once is preferred to a watcher": [
    scripts({ test: "jest --watchAll", "test:ci": "jest --ci" }),
    { test: "npm run test:ci" },
  ],
  "known tools run without the flags that watch or rewrite": [
    scripts({
      test: "jest -u --watch",
      lint: "eslint --fix . && prettier --write src",
      typecheck: "tsc --noEmit -w",
    }),
    { test: "jest", lint: "eslint . && prettier --check src", typecheck: "tsc --noEmit" },
  ],
  "flags that only look like those are left alone": [
    scripts({ test: "jest -w 2 --watchAll=false && mocha -u tdd", lint: "eslint --fix-dry-run ." }),
    { test: "npm test", lint: "npm run lint" },
  ],
  "a rewrite is seen through nested scripts and hooks": [
    scripts({
      pretest: "node generate.js --write",
      test: "node --test",
      lint: "run-p lint:*",
      "lint:js": "eslint --fix .",
      "lint:css": "stylelint src",
    }),
    { test: "node --test", lint: "eslint . && npm run lint:css" },
  ],
  "a script with no safe form is reported as skipped": [
    scripts({ test: "nodemon --exec mocha", lint: "npm run tidy", tidy: "node tidy.js --fix" }),
    { test: skipped("`npm test` never ends"), lint: skipped("`npm run lint` rewrites files") },
  ],
  "scripts that call each other in a circle are read to an end": [
    scripts({ lint: "npm run again", again: "npm run lint && eslint --fix ." }),
    { lint: skipped("`npm run lint` rewrites files") },
  ],
  "scripts that all call each other are too": [
    scripts({
      lint: "run-s lint:*",
      ...Object.fromEntries(
        Array.from({ length: 40 }, (_, n) => [`lint:${n}`, "run-s lint:* && eslint --fix ."]),
      ),
    }),
    { lint: skipped("`npm run lint` rewrites files") },
  ],
  "a manifest with comments keeps its checks": [
    { "package.json": '// bun\n{ "scripts": { "lint": "biome check" } }', "bun.lock": "" },
    { lint: "bun run lint" },
  ],
  "a lint that the test script calls runs once": [
    scripts({ test: "npm run lint && vitest run", lint: "eslint ." }),
    { test: "vitest run", lint: "npm run lint" },
  ],
  "a tsconfig with a local compiler is checked without a script": [
    { ...scripts({ build: "tsc" }), ...TSC, "tsconfig.json": "// strict\n{}" },
    { typecheck: "tsc --noEmit" },
  ],
  "a tsconfig with no compiler installed is not": [{ ...scripts({}), "tsconfig.json": {} }, {}],
  "a tsconfig that only has references checks each of them": [
    {
      ...scripts({}),
      ...TSC,
      "tsconfig.json": {
        files: [],
        references: [{ path: "./tsconfig.app.json" }, { path: "cli" }],
      },
    },
    { typecheck: "tsc --noEmit -p tsconfig.app.json && tsc --noEmit -p cli/tsconfig.json" },
  ],
  "a manifest with a byte order mark and CRLF is read": [
    { "package.json": '\uFEFF{\r\n"scripts": { "lint": "eslint ." }\r\n}\r\n' },
    { lint: "npm run lint" },
  ],
  "fields of the wrong type are passed over": [
    scripts({ test: 7, lint: "eslint ." }, { workspaces: [1, ""], packageManager: {}, name: [] }),
    { lint: "npm run lint" },
  ],
});

Deno.test("a package.json that does not parse fails its check", async () => {
  await using box = await sandbox({ "package.json": '{ "scripts": { "test": "true", }' });
  const { code, stdout } = await box.gate();
  assertEquals(code, 1);
  assertStringIncludes(stdout, "JSON");
});

for (
  const [manager, lock] of [["pnpm", "pnpm-lock.yaml"], ["yarn", "yarn.lock"], ["bun", "bun.lock"]]
) {
  testWith([manager], `a ${manager} project's script runs, and nothing is installed`, async () => {
    await using box = await sandbox({ ...nodeProject(), [lock]: "" }, { tools: [manager] });
    const { code, stdout } = await box.gate();
    assertEquals([code, runs(box)], [0, ["test"]]);
    assertStringIncludes(stdout, manager);
    assertEquals(await box.sh("git status --porcelain && ls -d node_modules 2>&- || true"), "");
  });
}

testWith(["vitest"], "a test runner that would watch on a terminal runs once", async () => {
  await using box = await sandbox({
    ...scripts({ test: "vitest" }, { type: "module" }),
    "a.test.js": 'import { test } from "vitest";\ntest("is fine", () => {});\n',
  });
  box.linkPackages(["vitest"]);
  assertEquals((await box.gate()).code, 0);
});

Deno.test("a script that watches unless it is in CI with no terminal returns at a stop", async () => {
  await using box = await sandbox({
    ...nodeProject({ test: "node runner.js" }),
    "runner.js": `process.stdin.resume();
      if (!process.env.CI || process.stdout.isTTY) setInterval(() => {}, 1000);`,
  });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b", "b + a");
  assertEquals((await agent.stop()).block, undefined);
  assertEquals([box.log().at(-1).outcome, runs(box)], ["passed", ["test"]]);
});

testWith(["eslint"], "a lint script with --fix finds the error and changes nothing", async () => {
  await using box = await sandbox({
    ...scripts({ lint: "eslint --fix ." }, { type: "module" }),
    "eslint.config.js": 'export default [{ rules: { "prefer-const": "error" } }];\n',
    "a.js": "let a = 1;\nconsole.log(a);\n",
  });
  box.linkPackages(["eslint"]);
  const { code, stdout } = await box.gate();
  assertEquals([code, await box.sh("git status --porcelain")], [1, ""]);
  assertStringIncludes(stdout, "prefer-const");
});

testWith(["tsc"], "an incremental project's type error is found, and no file is left", async () => {
  await using box = await sandbox({
    ...scripts({}),
    "base.json": { compilerOptions: { composite: true, lib: ["es5"], types: [] } },
    "tsconfig.json": { extends: "./base" },
    "a.ts": 'export const a: number = "one";\n',
  });
  box.linkPackages(["typescript"]);
  const { code, stdout } = await box.gate();
  assertEquals([code, await box.sh("git status --porcelain")], [1, ""]);
  assertStringIncludes(stdout, "TS2322");
});
