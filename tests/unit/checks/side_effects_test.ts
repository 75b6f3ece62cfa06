import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { packageScripts } from "../../../lib/checks/ecosystems/_package_scripts.ts";
import { commandsIn, sideEffectOf } from "../../../lib/checks/ecosystems/_side_effects.ts";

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
  ...["eslint black-box", "ruff format --diff", "jest --watchAll false", "ruff check --no-fix"],
];

Deno.test("commands that watch, rewrite or install are told from those that only look so", () => {
  for (const [effect, commands] of Object.entries(EFFECTS)) {
    assertEquals(commands.filter((command) => sideEffectOf([command]) !== effect), []);
  }
  assertEquals(HARMLESS.filter((command) => sideEffectOf([command])), []);
});

Deno.test("the safe form of any web of scripts leads to no side effect", async () => {
  const names = ["lint", "prelint", "lint:a", "lint:b", "other"];
  const calls = [...names.map((name) => `npm run ${name}`), "run-s lint:*", "yarn other --fix"];
  const step = fc.constantFrom(...calls, ...HARMLESS, ...Object.values(EFFECTS).flat());
  const script = fc.array(step, { minLength: 1, maxLength: 3 }).map((s) => s.join(" && "));
  const webs = fc.record(Object.fromEntries(names.map((name) => [name, script])));
  const read = (texts) => packageScripts(new Map(Object.entries(texts)), (n) => `npm run ${n}`);
  let found = 0;
  await fc.assert(
    fc.property(webs, (texts) => {
      const safe = read(texts).safeFormOf("lint");
      if (safe === undefined) return;
      found++;
      assert(commandsIn(safe).length > 0);
      assertEquals(sideEffectOf(read({ ...texts, safe }).commandsOf("safe")), undefined);
    }),
    { seed: 1, numRuns: 500 },
  );
  assert(found > 50);
});
