import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { checksIn, planFor, testDetection } from "./_dry_run.ts";

const TESTED = { scripts: { test: "node --test" } };
const ROOT = { "package.json": { scripts: { test: "node --test", lint: "eslint ." } } };
const SIDE_BY_SIDE = { "api/go.mod": "module api\n", "web/package.json": TESTED };
const GO_CHECKS = { "test in api": "go test ./...", "lint in api": "go vet ./..." };
const config = (checks) => ({ ".gate/config.jsonc": { checks } });
const NO_RUN = 'skipped: its config has no "run", and no check of that name was detected; ' +
  "give it a command in the config";

testDetection({
  "projects in different languages are found side by side": [
    SIDE_BY_SIDE,
    { ...GO_CHECKS, "test in web": "npm test" },
  ],
  "samples, dependencies, ignored folders and other repositories are no projects": [
    {
      ...ROOT,
      ".gitignore": "scratch/\n",
      "cloned/.git/HEAD": "",
      ...Object.fromEntries(
        ["examples/a", "tests/fixtures", "node_modules/a", "scratch/a", "cloned", "docs", ".x"]
          .map((folder) => [`${folder}/package.json`, TESTED]),
      ),
    },
    { test: "npm test", lint: "npm run lint" },
  ],
  "a folder above several repositories has none of their checks": [
    {
      "requirements.txt": "pytest",
      "tests/.git": "",
      "tests/test_a.py": "",
      "b/.git": "",
      "b/go.mod": "",
    },
    {},
  ],
  "a root target that enters a project runs in place of its check": [
    { ...SIDE_BY_SIDE, Makefile: "test:\n\tcd web && npm test\n\tls api\n" },
    { test: "make test", ...GO_CHECKS },
  ],
  "config adds, replaces and removes checks": [
    { ...ROOT, ...config({ test: "npm run unit", lint: false, e2e: { run: "./e2e" } }) },
    { test: "npm run unit", e2e: "./e2e" },
  ],
  "a command replaces the checks of that name in every package": [
    { ...SIDE_BY_SIDE, ...config({ test: "./all" }) },
    { "lint in api": "go vet ./...", test: "./all" },
  ],
  "a key can name one folder": [
    {
      ...SIDE_BY_SIDE,
      ...config({ "lint in api": false, "test in web": "jest", "db in api/": "x" }),
    },
    { "test in api": "go test ./...", "test in web": "jest", "db in api": "x" },
  ],
  "an entry with no command that matches nothing is reported": [
    { ...ROOT, ...config({ tset: { timeout: 5 }, typecheck: { required: false } }) },
    { test: "npm test", lint: "npm run lint", tset: NO_RUN, typecheck: NO_RUN },
  ],
  "the person's own timeout for tests adds nothing to a project with none": [
    { "../home/.config/gate/config.jsonc": { checks: { test: { timeout: 600 } } } },
    {},
  ],
  "names that every object has are ordinary names": [
    { ...config({ toString: "./check" }), "package.json": { packageManager: "constructor@1" } },
    { toString: "./check" },
  ],
});

Deno.test("the home folder is not searched for projects", async () => {
  await using box = await sandbox({ "../home/app/package.json": TESTED }, { git: false });
  assertEquals(await checksIn(box, { cwd: box.home }), {});
});

Deno.test("options soften a detected check and keep its command", async () => {
  await using box = await sandbox({
    ...nodeProject({ test: "node --test", lint: "exit 3" }),
    ...config({ lint: { required: false, timeout: 70 } }),
  });
  assertEquals([(await box.gate()).code, runs(box)], [0, ["lint", "test"]]);
  assertStringIncludes((await box.gate(["--dry-run"])).stdout, "70 s, advisory");
});

Deno.test("a configured command finds the project's own programs", async () => {
  await using box = await sandbox({
    "package.json": {},
    "node_modules/.bin/own": "#!/bin/sh\n",
    ...config({ lint: "own" }),
  });
  assertEquals((await box.gate()).code, 0);
});

Deno.test("a check with paths runs only when a matching file changed", async () => {
  await using box = await sandbox(
    config({ db: { run: "./db", paths: ["db/", "*.sql", "!*.bak"] } }),
  );
  for (const path of ["db/a/notes.md", "x/q.sql"]) {
    assertEquals((await planFor(box, { [path]: "" })).runs, ["db: ./db"], path);
  }
  const { runs, skips } = await planFor(box, { "dbx/a": "", "db/old.bak": "" });
  assertEquals([runs, skips], [[], ["db: no change matches db/, *.sql, !*.bak"]]);
});

Deno.test("the config that init writes changes nothing", async () => {
  await using box = await sandbox({ ...ROOT, ...SIDE_BY_SIDE, "test_a.py": "" });
  const before = [await checksIn(box), await planFor(box, { "README.md": "Hello" })];
  await box.gate(["init"]);
  await box.commit();
  assertEquals([await checksIn(box), await planFor(box, { "README.md": "Hello" })], before);
});
