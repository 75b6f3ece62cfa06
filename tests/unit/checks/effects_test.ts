import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { effectOf, harmlessForm } from "../../../lib/scripts/effects.ts";
import { resolveCommand, workOf } from "../../../lib/scripts/resolve.ts";
import { rootFolder } from "../../../lib/system/folder.ts";

/** A project that exists only as these files. */
const project = (files = {}) => rootFolder("/project", new Map(Object.entries(files)));
const withScripts = (scripts) => project({ "package.json": JSON.stringify({ scripts }) });
const effectIn = (command, root = withScripts({ test: "jest" })) =>
  effectOf(resolveCommand(command, root).steps);
const workIn = (command, root) =>
  workOf(resolveCommand(command, root).steps).map(({ args }) => args.join(" "));

const EFFECTS = {
  "never ends": ["vitest watch", "vitest --ui", "tsc -w", "ng test", "node --test --watch", "ptw"],
  "rewrites files": [
    ...["biome check --write .", "gofmt -s -w .", "cargo fmt --all", "black .", "ruff format"],
    ...["ruff check --fix", "npm test -- -u", "vitest run --update", "sed -i s/a/b/ x"],
    ...["go test ./... -update", "vue-cli-service lint", 'concurrently "eslint --fix ."'],
  ],
  "installs programs": ["uvx ruff check", "pnpm dlx oxlint", "npx -y jest", "pip install -e ."],
};
const HARMLESS = [
  ...["ng test --watch=false", "jest --watchman", "cargo fmt --all -- --check", "black --check ."],
  ...["npm test -w api", "python -u t.py", "gofmt -l .", 'echo "run eslint --fix"', "npm init"],
  ...["mocha test/onchange", "vitest run dev", "npm -s run ci", "grep -q -- x black"],
  ...["eslint black-box", "ruff format --diff", "jest --watchAll false", "ruff check --no-fix"],
];

Deno.test("commands that watch, rewrite or install are told from those that only look so", () => {
  for (const [effect, commands] of Object.entries(EFFECTS)) {
    assertEquals(commands.filter((command) => effectIn(command) !== effect), []);
  }
  assertEquals(HARMLESS.filter((command) => effectIn(command)), []);
});

Deno.test("the safe form of any web of scripts leads to no side effect", async () => {
  const names = ["lint", "prelint", "lint:a", "lint:b", "other"];
  const calls = [...names.map((name) => `npm run ${name}`), "run-s lint:*", "yarn other --fix"];
  const step = fc.constantFrom(...calls, ...HARMLESS, ...Object.values(EFFECTS).flat());
  const script = fc.array(step, { minLength: 1, maxLength: 3 }).map((s) => s.join(" && "));
  const webs = fc.record(Object.fromEntries(names.map((name) => [name, script])));
  let found = 0;
  await fc.assert(
    fc.property(webs, (texts) => {
      const safe = harmlessForm("npm run lint", withScripts(texts));
      if (safe === undefined) return;
      found++;
      assertEquals(effectIn("npm run safe", withScripts({ ...texts, safe })), undefined);
    }),
    { seed: 1, numRuns: 500 },
  );
  assert(found > 50);
});

Deno.test("a command is followed through scripts, recipes, shell scripts and launchers", () => {
  const root = project({
    "package.json": '{ "scripts": { "pretest": "make -s gen", "test": "cross-env A=1 npx jest" } }',
    "Makefile": "TOOL = $(PY) -m gen\nPY ?= python3\ngen: Makefile\n\t@$(TOOL)\n\t-./run.sh a\n",
    "run.sh": '#!/bin/sh\ncd "$(dirname "$0")"\njust lint "$1"\n',
    "justfile": 'tool := "ruff"\nlint *args:\n  uv run --with x {{ tool }} check *.py\n',
  });
  assertEquals(workIn("timeout 9 npm t -- -t 'a b'", root), [
    "gen",
    "dirname ./run.sh",
    "ruff check *.py",
    "jest -t a b",
  ]);
});

Deno.test("a harmless form keeps the rest of the command as it was typed", () => {
  const forms = {
    "npx eslint --fix --fix-type layout 'src/**/*.js'": "npx eslint 'src/**/*.js'",
    'A="$B" prettier --write . 2>&1': 'A="$B" prettier --check . 2>&1',
    "cd web && vitest watch --coverage": "(cd web && vitest --coverage)",
    'sh -c "eslint --fix ."': undefined,
    "black .": undefined,
  };
  for (const [lint, form] of Object.entries(forms)) {
    assertEquals(harmlessForm("npm run lint", withScripts({ lint })), form, lint);
  }
});

Deno.test("a shell script's effect counts unless it hangs on a condition", () => {
  const effectOfScript = (text) => effectIn("sh lint.sh", project({ "lint.sh": text }));
  assertEquals(effectOfScript("ruff check --fix"), "rewrites files");
  assertEquals(
    effectOfScript('[ "$1" = fix ] && ruff check --fix\nwhich a || pip install a'),
    undefined,
  );
});
