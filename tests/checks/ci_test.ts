import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { findChecks } from "../../lib/checks/find/find_checks.ts";
import { parseJsonc } from "../../lib/text/jsonc.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { ONE_OF_EACH, playTurn } from "./_checked_project.ts";
import { checksIn } from "./_dry_run.ts";

const WORKFLOW = ".github/workflows/ci.yml";
/** A workflow of one job. JSON is YAML too. A step that is text is its `run`. */
const ci = (steps, job = {}, on = "[pull_request]") => ({
  [WORKFLOW]: `on: ${on}\njobs:\n  ci: ${
    JSON.stringify({ ...job, steps: steps.map((run) => typeof run === "string" ? { run } : run) })
  }\n`,
});
const installed = (...names) =>
  Object.fromEntries(names.map((name) => [`../bin/${name}`, "#!/bin/sh\n"]));
const MYPY = { "pyproject.toml": "[tool.mypy]\n", "shop/a.py": "" };
const PYTEST = {
  "requirements.txt": "pytest\n",
  "tests/unit/test_a.py": "",
  "tests/e2e/test_b.py": "",
};
const CRATE = { "Cargo.toml": '[package]\nname = "a"\nversion = "0.1.0"\n', ...installed("cargo") };
const scripts = (scripts) => ({ "package.json": { scripts } });
const STRICT = "mypy --strict shop";

/** Each is the files, the checks, and the reasons of the steps that are left out. */
const PROJECTS = {
  "flags and scope, without the launcher or CI's log format": [
    {
      ...MYPY,
      ...installed("ruff"),
      ...ci([`pip install mypy\nuv run ${STRICT}`, "ruff check --output-format github shop"]),
    },
    { typecheck: STRICT, lint: "ruff check shop" },
    ["installs programs"],
  ],
  "an action of the project's own, and a Poe task within it": [
    {
      "pyproject.toml": `[tool.mypy]
[tool.poe.tasks]
types.default_item_type = "cmd"
types.sequence = ["mypy --version", "${STRICT}"]
style = { cmd = "ruff check shop" }
all = ["types", "style"]
`,
      "shop/a.py": "",
      ...installed("ruff"),
      ...ci([{ uses: "./.github/actions/check", with: { task: "all" } }]),
      ".github/actions/check/action.yml":
        "runs:\n  using: composite\n  steps:\n    - run: poe ${{ inputs.task }}\n      shell: bash\n",
    },
    { typecheck: STRICT, lint: "ruff check shop" },
    ["only prints a version"],
  ],
  "a tool of the one among a folder's packages that declares it": [
    { ...scripts({}), "requirements.txt": "black\n", "a.py": "", ...ci(["black --check ."]) },
    { format: "black --check ." },
  ],
  "a workflow as editors save it": [
    {
      ...MYPY,
      [WORKFLOW]:
        `\ufeff# CI\r\n"on":\r\n  pull_request:\r\n\r\njobs:\r\n  a:\r\n    steps:\r\n      - run: >\r\n          mypy --strict\r\n          shop\r\n`,
    },
    { typecheck: STRICT },
  ],
  "a workflow that does not parse": [{ ...MYPY, [WORKFLOW]: "on: pull_request\njobs: [" }, {
    typecheck: "mypy .",
  }],
  "a workflow for releases": [{ ...MYPY, ...ci([STRICT], {}, "{ push: { tags: [v*] } }") }, {
    typecheck: "mypy .",
  }],
  "a workflow that one for pull requests calls": [
    {
      ...MYPY,
      ...ci([STRICT], {}, "workflow_call"),
      ".github/workflows/pr.yml": `on: pull_request\njobs:\n  a:\n    uses: ./${WORKFLOW}\n`,
    },
    { typecheck: STRICT },
  ],
  "steps that cannot be taken": [
    {
      ...MYPY,
      ...ci([
        { run: "mypy a", env: { KEY: "${{ secrets.KEY }}" } },
        { run: "mypy b", "continue-on-error": true },
        { run: "mypy c", if: "github.event_name == 'push'" },
        { run: "mypy d", "working-directory": "made" },
        "mypy ${{ matrix.folder }}",
        "mypy e || true",
        "mypy $(git ls-files)",
        "mypy --cache-dir=/cache f",
        "ruff check --fix",
        "twine upload dist/*",
        "shellcheck a.sh",
        "./deploy",
      ]),
    },
    { typecheck: "mypy ." },
    [
      "secret",
      "may fail",
      "every pull request",
      "folder",
      "values from CI",
      "longer shell",
      "git",
      "outside",
      "rewrites",
      "deploys",
      "not installed",
      "`deploy`",
    ],
  ],
  "a job's service keeps its tests out, but not its type check": [
    { ...MYPY, ...PYTEST, ...ci(["pytest tests/e2e", STRICT], { services: { db: {} } }) },
    { test: "pytest", typecheck: STRICT },
    ["needs a service"],
  ],
  "tests after a step that starts containers": [
    { ...scripts({ it: "mocha" }), ...ci(["docker compose up -d", "npm run it"]) },
    {},
    ["starts containers", "follows a step that starts containers"],
  ],
  "the tests' scope, without coverage": [
    { ...PYTEST, ...ci(["python -m pytest -m 'not slow' --cov=a -n auto tests/unit"]) },
    { test: "pytest -m 'not slow' tests/unit" },
  ],
  "Cargo's features, lints and format": [
    {
      ...CRATE,
      ...ci([
        "cargo build",
        "cargo test",
        "cargo test --all-features -v",
        "cargo clippy --tests -- -D warnings",
        "cargo fmt --check",
        "cargo check --target wasm32",
      ]),
    },
    {
      test: "cargo test --all-features",
      lint: "cargo clippy --tests -- -D warnings",
      format: "cargo fmt --check",
    },
    ["another target"],
  ],
  "every row of a matrix, and a script that chooses where its programs are": [
    {
      ...MYPY,
      "check": '#!/bin/sh\nif [ -d v ]; then P=v/bin/; fi\n${P}mypy "$1"\n',
      ...ci(["./check ${{ matrix.at }}"], { strategy: { matrix: { at: ["a", "b"] } } }),
    },
    { typecheck: "./check a && ./check b" },
  ],
  "a matrix's value, and the job's variables": [
    {
      ...CRATE,
      ...ci(['cargo test --manifest-path ${{ matrix.at }}/Cargo.toml "$ALL"'], {
        env: { ALL: "--all-features" },
        strategy: { matrix: { at: ["."] } },
      }),
    },
    { test: "cargo test --all-features" },
  ],
  "features that need another toolchain": [
    { ...CRATE, ...ci([{ uses: "dtolnay/rust-toolchain@nightly" }, "cargo test --all-features"]) },
    { test: "cargo test" },
    ["toolchain"],
  ],
  "a script of several kinds gives the parts that no check has": [
    {
      ...scripts({
        test: "vitest",
        lint: "eslint .",
        css: "stylelint a.css",
        ci: "npm run lint && npm run css && ./upload && vitest --coverage",
      }),
      ...ci(["npm run ci"]),
    },
    { test: "npm test", lint: "npm run lint", "lint:css": "npm run css" },
    ["`upload`"],
  ],
  "a stricter script takes the place of the plain one": [
    {
      ...scripts({ lint: "eslint .", strict: "eslint . --max-warnings 0" }),
      ...ci(["npm run strict"]),
    },
    { lint: "npm run strict" },
  ],
  "a bundler's build, but none that runs the app or clears the install": [
    {
      ...scripts({
        build: "rimraf dist && vite build",
        "build:site": "next build",
        "build:b": "rm -r node_modules/a/b && tsup",
      }),
      ...ci(["npm run build", "npm run build:site", "npm run build:b"]),
    },
    { build: "npm run build" },
    ["`next build`", "`rm`"],
  ],
  "a call from the root, for one package": [
    { "api/pyproject.toml": "[tool.mypy]\n", "api/app/a.py": "", ...ci(["mypy api/app"]) },
    { "typecheck in api": "mypy app" },
  ],
  "GitLab's jobs, with what they extend": [
    {
      ...MYPY,
      ".gitlab-ci.yml":
        `.py:\n  script: [${STRICT}]\ntypes:\n  extends: .py\n  before_script: !reference [.a, b]\n` +
        "nightly:\n  script: mypy x\n  only: [schedules]\nship:\n  script: mypy y\n  environment: live\n",
    },
    { typecheck: STRICT },
    ["every pull request", "deploys"],
  ],
  "the hooks of pre-commit, where CI runs it": [
    {
      ...MYPY,
      ...installed("black"),
      ...ci(["pre-commit run -a"]),
      ".pre-commit-config.yaml": "repos:\n- hooks:\n  - id: black\n  - id: ruff\n    files: a\n",
    },
    { typecheck: "mypy .", format: "black --check ." },
    ["rewrites", "own choice"],
  ],
};

for (const [title, [files, checks, reasons = []]] of Object.entries(PROJECTS)) {
  Deno.test(`CI: ${title}`, async () => {
    await using box = await sandbox(files, { git: false });
    box.env.PATH = box.bin;
    assertEquals(await checksIn(box), checks);
    const rows =
      JSON.parse((await box.gate(["--dry-run", "--json"])).stdout)["CI steps that are left out"] ??
        [];
    assertEquals(
      rows.map(([, why], index) => why.includes(reasons[index]) ? reasons[index] : why),
      reasons,
    );
  });
}

Deno.test("no mix of steps makes a check that installs, rewrites or deploys", async () => {
  await using box = await sandbox({
    ...MYPY,
    ...scripts({ fix: "eslint --fix . && HARM", ship: "tsc && aws HARM" }),
  }, { git: false });
  const command = fc.constantFrom(
    STRICT,
    "npm run fix",
    "npm run ship",
    "pip install HARM",
    "ruff check --fix HARM",
    "cd shop",
    "./HARM",
    "mypy $(HARM)",
    "'",
    "if a; then",
  );
  const step = fc.array(fc.tuple(command, fc.constantFrom("\n", " && ", " || ", " | ", "; "))).map((
    parts,
  ) => parts.flat().slice(0, -1).join(""));
  await fc.assert(
    fc.asyncProperty(fc.array(step, { maxLength: 3 }), async (steps) => {
      box.write(ci(steps));
      const { checks } = await findChecks({ root: box.root }, { checks: {}, defaultTimeout: 1 });
      assertEquals(checks.filter(({ run }) => /HARM|fix|ship/.test(run)), []);
    }),
    { seed: 1, numRuns: 150 },
  );
});

Deno.test("a build that the turn broke blocks, and writes nothing into the project", async () => {
  const files = {
    ...scripts({ build: "tsc --lib es5 --outDir dist a.ts" }),
    "a.ts": "",
    ...ci(["npm run build"]),
  };
  await using box = await sandbox(files);
  box.linkPackages(["typescript"]);
  assertEquals((await playTurn(box, { "a.ts": "export const a = 1;\n" })).block, undefined);
  assertEquals(box.log().at(-1).outcome, "passed");
  assertMatch(
    (await playTurn(box, { "a.ts": "export const = ;\n" })).block,
    /Build failing[^]*a\.ts:1 TS/,
  );
  assertEquals(await box.sh("git status --porcelain"), "M a.ts");
});

testWith(["cargo", "rustc"], "a type error behind a feature that CI turns on blocks", async () => {
  const files = {
    "Cargo.toml": `${CRATE["Cargo.toml"]}[features]\nx = []\n`,
    "src/lib.rs": "",
    ...ci(["cargo check --all-features"]),
  };
  const config = {
    ".gate/config.jsonc": { checks: { test: false } },
    ".gitignore": "target\nCargo.lock\n",
  };
  await using box = await sandbox({ ...files, ...config }, { tools: ["cargo", "rustc"] });
  const { block } = await playTurn(box, {
    "src/lib.rs": '#[cfg(feature = "x")]\npub const A: u8 = "a";\n',
  });
  assertStringIncludes(block, "src/lib.rs:2 E0308");
});

for (const [manager, lock] of [["npm", "package-lock.json"], ["pnpm", "pnpm-lock.yaml"]]) {
  testWith([manager], `${lock} is held to a manifest that changes, offline`, async () => {
    const manifest = { name: "a", version: "1.0.0" };
    await using box = await sandbox({
      "package.json": manifest,
      "b/package.json": { name: "b", version: "1.0.0" },
    }, { tools: manager === "npm" ? [] : [manager] });
    await box.sh(`${manager} install --offline && rm -rf node_modules`);
    await box.commit();
    assertEquals(
      (await playTurn(box, { "package.json": JSON.stringify({ ...manifest, private: true }) }))
        .block,
      undefined,
    );
    const stale = JSON.stringify({ ...manifest, dependencies: { ms: "^2.1.3" } });
    assertMatch((await playTurn(box, { "package.json": stale })).block, /lockfile: [^]*\bms\b/);
    assertEquals(await box.sh("git status --porcelain --ignored"), "M package.json");
  });
}

Deno.test("CI's checks hold for a turn that edits CI, and the next prompt sees the edit", async () => {
  const files = { ...MYPY, ...ci([STRICT]), "../bin/mypy": '#!/bin/sh\necho "$@" >> ../calls\n' };
  await using box = await sandbox(files);
  await playTurn(box, { "shop/a.py": "a = 1\n" });
  await playTurn(box, ci(["mypy --pretty shop"]));
  await playTurn(box, { "shop/a.py": "a = 2\n" });
  box.write(ci([STRICT]));
  await playTurn(box, { "shop/a.py": "a = 3\n" });
  assertEquals(box.read("../calls").trim().split("\n"), [
    "--strict shop",
    "--strict shop",
    "--pretty shop",
    "--strict shop",
  ]);
});

Deno.test("gate init writes what is left out as entries that work once they are uncommented", async () => {
  await using box = await sandbox({
    "check": "#!/usr/bin/env node\n",
    ...ci(['./check "a b"\n./check']),
  });
  const { stdout } = await box.gate(["init", "--dry-run"]);
  assertEquals(parseJsonc(stdout).checks, {});
  assertMatch(stdout, /No check was found[^]*it runs `check`/);
  box.write({ ".gate/config.jsonc": stdout.replace('// "ci:1"', '"ci:1"') });
  assertEquals(await checksIn(box), { "ci:1": './check "a b"\n./check' });
});

const CLIPPY = ["cargo", "rustc", "cargo-clippy", "clippy-driver"];
testWith(CLIPPY, "in a workspace, one crate's old lint hides no other's new one", async () => {
  const crate = (name) => ({
    [`${name}/Cargo.toml`]: CRATE["Cargo.toml"].replace('a"', `${name}"`),
  });
  await using box = await sandbox({
    "Cargo.toml": '[workspace]\nmembers = ["a", "b"]\n',
    ...crate("a"),
    ...crate("b"),
    "a/src/lib.rs": "pub fn a() { let stale = 1; }\n",
    "b/src/lib.rs": "",
    ...ci(["cargo clippy --workspace -- -D warnings"]),
    ".gitignore": "target\nCargo.lock\n",
    ".gate/config.jsonc": { checks: { test: false }, format: { when: "never" } },
  }, { tools: CLIPPY });
  const edits = { "b/src/lib.rs": "pub fn b() { let recent = 1; }\n", "notes.txt": "" };
  const { block } = await playTurn(box, edits);
  assertStringIncludes(block, ONE_OF_EACH);
  assertStringIncludes(block, "b/src/lib.rs:1: unused variable: `recent`");
});
