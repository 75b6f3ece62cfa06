import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { nodeTests } from "../checks/_checked_project.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, ROOT, testWith } from "../support/tools.ts";

const TESTS = nodeTests(
  { adds: "add(1, 2) === 3", stale: "false" },
  'const add = require("./add.js");',
);
const BROKEN = { "add.js": "module.exports = (a, b) => a - b;\n" };
const SKIPPED = { ...BROKEN, "add.test.js": TESTS.replace('test("adds"', 'test.skip("adds"') };

/** A branch with `changes`, from a main that has one failing test and has moved on since. */
async function branch(changes, more) {
  const box = await sandbox({
    "package.json": { scripts: { test: "node --test" } },
    "add.js": "module.exports = (a, b) => a + b;\n",
    "add.test.js": TESTS,
    ...more,
  });
  await box.sh(
    "git branch work; echo > later.txt; git add .; git commit -qm Later; git switch -q work",
  );
  box.write(changes);
  await box.commit();
  return box;
}

const since = (box, ...flags) => box.gate(["--since", "main", ...flags]);

Deno.test("a branch fails for what it broke, and not for what its base has too", async () => {
  await using box = await branch({ "other.js": "" });
  const harmless = await since(box);
  assertEquals(harmless.code, 0);
  assertMatch(harmless.stdout, /1 failure that the base has too[^]*1 file changed since main/);

  box.write(BROKEN);
  const { code, stdout } = await since(box, "--json");
  const { checks, remarks, base } = JSON.parse(stdout);
  assertEquals([code, checks[0].failures], [1, { new: 1, old: 1 }]);
  assertEquals([remarks[0].places[0].file, base], [
    "add.test.js",
    await box.sh("git rev-parse main~"),
  ]);
  assertEquals(await box.sh("git status --porcelain"), "M add.js");
});

Deno.test("tests that crash on the base too clear no branch", async () => {
  const scripts = { test: "echo Unsupported compiler; exit 1" };
  await using box = await branch(BROKEN, { "package.json": { scripts } });
  const { code, stdout } = await since(box);
  assertEquals(code, 2);
  assertStringIncludes(stdout, "it may have run none");
});

const SWITCHES = {
  "its config": {
    ".gate/config.jsonc": { checks: { test: false }, gates: { "weakened-checks": false } },
  },
  "its scripts": { "package.json": {} },
};
for (const [what, files] of Object.entries(SWITCHES)) {
  Deno.test(`a branch cannot switch a check off in ${what}`, async () => {
    await using box = await branch({ ...BROKEN, ...files });
    assertEquals((await since(box, "--accept-shortcuts")).code, 1);
  });
}

Deno.test("a shortcut fails a branch, unless it is accepted", async () => {
  await using box = await branch(SKIPPED);
  assertEquals([(await since(box)).code, (await since(box, "--accept-shortcuts")).code], [1, 0]);
});

Deno.test("the base gets the machine's settings, and nothing that the branch built", async () => {
  const test =
    `[ -e dist/value ] || { mkdir -p dist; cp value dist; }; . ./.env; grep -x "$WANTED" dist/value`;
  const files = {
    ".gate/config.jsonc": { checks: { test } },
    ".gitignore": "dist\n.env\n",
    ".env": "WANTED=1\n",
    value: "1\n",
  };
  await using box = await branch({ value: "2\n" }, files);
  await box.sh("mkdir dist; cp value dist");
  assertEquals((await since(box)).code, 1);
});

Deno.test("what gate cannot tell is exit 2, with the cause", async () => {
  await using box = await branch(BROKEN, {
    "package.json": { scripts: { test: "no-such-runner" } },
  });
  await box.sh("git clone -q --depth 1 --no-single-branch file://$PWD ../shallow");
  const cases = [
    ["main", ".", "no-such-runner is missing"],
    ["nowhere", ".", '"nowhere" names no commit'],
    ["origin/main", "../shallow", "This clone is shallow"],
    ["main", "..", "needs a git repository"],
  ];
  for (const [ref, cwd, cause] of cases) {
    const { code, stdout, stderr } = await box.gate(["--since", ref], { cwd });
    assertEquals(code, 2, cause);
    assertStringIncludes(stdout + stderr, cause);
  }
});

/** Runs the action's step in a checkout like the runner's: one commit, and no branch. */
async function runAction(box, env) {
  await box.sh(`rm -rf ../ci; git init -q ../ci; cd ../ci; git remote add origin file://${box.root}
    git fetch -q --depth 1 origin work; git checkout -q FETCH_HEAD; ln -sf ${GATE} ${box.bin}/gate; : > ../summary`);
  const step = Deno.readTextFileSync(`${ROOT}/action.yml`).match(/^ +run: (.*)/m)[1];
  const runner = {
    GITHUB_ACTIONS: "true",
    GITHUB_ACTION_PATH: ROOT,
    GITHUB_WORKSPACE: box.path("../ci"),
    GITHUB_STEP_SUMMARY: box.path("../summary"),
    ACCEPT_SHORTCUTS: "false",
    SINCE: await box.sh("git rev-parse main"),
  };
  const { code, stdout, stderr } = await box.run(["bash", "-eo", "pipefail", "-c", step], {
    cwd: "../ci",
    env: { ...runner, ...env },
  });
  const commands = stdout.replace(/^::stop-commands::(.+)\n[^]*?^::\1::\n/m, "").trim().split("\n");
  return { code, commands, stderr };
}

Deno.test("the action fails a branch that skips a failing test, and annotates the line", async () => {
  await using box = await branch(SKIPPED);
  await box.sh("git switch -q main");
  for (const env of [{}, { SINCE: "origin/main" }, { SINCE: "0".repeat(40) }]) {
    const { code, commands, stderr } = await runAction(box, env);
    assertEquals([code, stderr], [1, ""]);
    assert(
      commands.some((line) => line.startsWith("::error title=gate,file=add.test.js,line=4::")),
      `${commands}`,
    );
    assertMatch(box.read("../summary"), /^### gate failed\n[^]*skips or narrows tests/);
  }
});

Deno.test("under the action, the project's text is no command and no markup", async () => {
  const text = "\\n::add-mask::a\\n```\\n<b>100%";
  await using box = await branch({
    "a,b.test.js": `require("node:test").test("t", () => { throw Error("${text}"); });`,
  });
  const { commands } = await runAction(box);
  assert(commands.every((line) => /^::(error|notice) title=gate/.test(line)), `${commands}`);
  assertMatch(commands[0], /file=a%2Cb\.test\.js,line=1::.*%0A *::add-mask::a%0A.*100%25/);
  assertMatch(box.read("../summary"), /\n````text\n[^]*<b>[^]*\n````\n$/);
});

testWith(["actionlint"], "the documented workflow fits the action", async () => {
  const steps =
    Deno.readTextFileSync(`${ROOT}/docs/branches.md`).match(/```yaml\n(- uses[^]*?)```/)[1];
  const workflow = "on: pull_request\njobs:\n  gate:\n    runs-on: ubuntu-latest\n    steps:\n" +
    steps.replace("OWNER/REPO@main", "./").replace(/^(?=.)/gm, "      ");
  const files = {
    ".github/workflows/a.yml": workflow,
    "action.yml": Deno.readTextFileSync(`${ROOT}/action.yml`),
  };
  await using box = await sandbox(files, { tools: ["actionlint"] });
  assertEquals(await box.sh("actionlint"), "");
});
