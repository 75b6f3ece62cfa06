// What a stop makes of passes that may be stale, and of checks that cannot run here.
import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith, tool } from "../support/tools.ts";
import { fileClockTick } from "../support/waiting.ts";
import { checkedProject, nodeTests, playTurn } from "./_checked_project.ts";

const outcome = (box) => box.log().at(-1).outcome;
const project = (scripts, files) => sandbox({ "package.json": { scripts }, ...files });

for (const path of ["dist/value", "generated/deep/value", ".env.test.local"]) {
  Deno.test(`a pass ends when the ignored ${path} changes`, async () => {
    const files = { ".gitignore": "dist\ngenerated\n.env*\n*.log\n", [path]: "1" };
    await using box = await checkedProject(`echo run >> ../runs; grep -q 1 ${path}`, files);
    await box.gate();
    box.write({ "server.log": "noise" });
    assertEquals([(await box.gate()).code, runs(box).length], [0, 1]);
    box.write({ [path]: "22" });
    assertEquals((await box.gate()).code, 1);
  });
}

const HIDDEN = {
  "skip-worktree": "git update-index --skip-worktree add.js",
  "assume-unchanged": "git update-index --assume-unchanged add.js",
  "ignored": "git rm -q --cached add.js; echo add.js > .gitignore; git add .; git commit -qm Hide",
};
for (const [how, hide] of Object.entries(HIDDEN)) {
  Deno.test(`an edit to a file that is ${how} is checked, by tool or by shell`, async () => {
    await using box = await sandbox(nodeProject());
    await box.sh(hide);
    await box.gate();
    for (
      const edit of [(a) => a.edit("add.js", "+", "-"), (a) => a.shell("sed -i s/-/*/ add.js")]
    ) {
      const agent = box.session();
      await agent.prompt();
      await edit(agent);
      assertStringIncludes((await agent.stop()).block, "Tests failing - cannot exit");
    }
  });
}

Deno.test("the person is told of a nested repository that the shell wrote to", async () => {
  await using box = await sandbox(nodeProject());
  await box.initRepository("inner");
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo broken > inner/a.js");
  assertStringIncludes((await agent.stop()).notice, `gate trust ${box.path("inner")}`);
});

testWith(
  ["tsc"],
  "project references get the answer of tsc -b, and nothing is written",
  async () => {
    const config = (name, references) => ({
      compilerOptions: { composite: true, outDir: `../out/${name}`, lib: ["es5"], types: [] },
      references,
    });
    await using box = await project({}, {
      ".gitignore": "out\n",
      "tsconfig.json": { files: [], references: [{ path: "lib" }, { path: "app" }] },
      "lib/tsconfig.json": config("lib"),
      "lib/a.ts": "export const a = 1;\n",
      "app/tsconfig.json": config("app", [{ path: "../lib" }]),
      "app/b.ts": 'import { a } from "../lib/a";\nexport const b = a;\n',
    });
    box.linkPackages(["typescript"]);
    assertEquals((await box.gate()).code, 0);
    assertEquals(await box.sh("git status --porcelain --ignored"), "!! node_modules/");
    await box.sh("node_modules/.bin/tsc -b");
    const { block } = await playTurn(box, { "lib/a.ts": "export const renamed = 1;\n" });
    assertStringIncludes(block, "app/b.ts:1 TS2305");
  },
);

testWith(["pytest"], "a worktree is tested on its own code, not the main checkout's", async () => {
  await using box = await sandbox({
    ".gitignore": ".venv\n",
    "pyproject.toml": "[tool.pytest.ini_options]\n",
    "src/lib/__init__.py": "N = 1\n",
    "tests/test_a.py": "import lib\ndef test_n(): assert lib.N == 1\n",
  });
  await box.sh(`${tool("python3")} -m venv --without-pip --system-site-packages .venv
    echo "$PWD/src" > "$(echo .venv/lib/*/site-packages)/lib.pth"; git worktree add -q ../tree`);
  box.write({
    ".venv/bin/pytest": `#!/bin/sh\nexec ${box.root}/.venv/bin/python -m pytest "$@"\n`,
  });
  const options = { cwd: "../tree", env: { VIRTUAL_ENV: box.path(".venv") } };
  const { block } = await playTurn(box, { "src/lib/__init__.py": "N = 2\n" }, options);
  assertStringIncludes(block, "test_n");
});

Deno.test("a change in a language that no check reads is told once, and is no pass", async () => {
  await using box = await sandbox(nodeProject());
  const { agent, notice } = await playTurn(box, { "app/User.php": "<?php )))" });
  assertStringIncludes(notice, "no check here reads PHP");
  assertEquals(outcome(box), "unverified");
  await agent.prompt();
  await agent.write("app/User.php", "<?php ))");
  assertEquals([(await agent.stop()).notice, outcome(box)], [undefined, "unverified"]);
});

Deno.test("checks get the variables of the agent's shell, and colour is theirs to choose", async () => {
  await using box = await checkedProject('test "$APP_DB$OWN$NO_COLOR" = "dev db1"');
  const id = crypto.randomUUID();
  box.write({
    [`../home/.claude/session-env/${id}/sessionstart-hook-0.sh`]:
      'export APP_DB="dev db"\necho hello\n',
    "../own.sh": "export OWN=1 GATE_HOME=/nowhere\n",
  });
  await playTurn(box, undefined, { id, env: { CLAUDE_ENV_FILE: box.path("../own.sh") } });
  assertEquals(outcome(box), "passed");
});

Deno.test("steps that the project runs in turn do not run at once", async () => {
  const alone = "mkdir ../busy && node -e 'setTimeout(() => {}, 300)' && rmdir ../busy";
  await using box = await project({ lint: alone, test: "npm run lint && sh unit.sh" }, {
    "unit.sh": alone,
  });
  await playTurn(box);
  assertEquals(outcome(box), "passed");
});

testWith(
  ["go"],
  "a module with nothing to test, and a project off to the side, block nothing",
  async () => {
    await using box = await sandbox({
      "tools/go.mod": "module tools\n\ngo 1.21\n",
      "tools/tools.go": "//go:build tools\n\npackage tools\n",
      "support/package.json": { scripts: { test: "grep -q 1 ../lib.h" } },
      "lib.h": "1",
    }, { tools: ["go"] });
    assertEquals((await playTurn(box, { "c.yml": "a: 1\n" })).block, undefined);
    await playTurn(box, { "main.c": "int a;\n" });
    assertEquals(box.log().at(-1).message, "unverified: no checks ran");
  },
);

const LACKS = {
  "a package": [
    { "package.json": { scripts: { test: "node --test" }, dependencies: { absent: "1" } } },
    'require("absent")',
    "the package absent is missing. To get it, run `npm install`",
  ],
  "a browser": [
    {},
    `assert.fail("Executable doesn't exist at /x. Run npx playwright install")`,
    "a browser is missing. To get it, run `npx playwright install`",
  ],
  "a variable": [
    { ".env.example": "" },
    `assert.fail('"DB_URL" is required')`,
    "the variable DB_URL is missing. To get it, run `cp .env.example .env`",
  ],
  "a database": [
    { "compose.yaml": "" },
    'assert.fail("connect ECONNREFUSED 127.0.0.1:5432")',
    "database or service is missing. To get it, run `docker compose up -d`",
  ],
};
for (const [what, [files, needs, told]] of Object.entries(LACKS)) {
  Deno.test(`${what} that was missing anyway blames nobody, and hides no real failure`, async () => {
    await using box = await project({ test: "node --test" }, {
      ...files,
      "a.test.js": nodeTests({ a: needs }),
    });
    const { agent, block, notice } = await playTurn(box, { "b.test.js": nodeTests({ b: needs }) });
    assertEquals([block, outcome(box)], [undefined, "unverified"]);
    assertMatch(notice, new RegExp(`${told}.*"test in .": false`));
    await agent.prompt();
    await agent.write("c.test.js", nodeTests({ planted: "false" }));
    assertMatch((await agent.stop()).block, /failed: 1 new.*\nc.test.js:4 planted/);
  });
}

Deno.test("a program that was missing anyway blames nobody", async () => {
  await using box = await project({ test: "vitest" });
  const { block, notice } = await playTurn(box);
  assertEquals(block, undefined);
  assertStringIncludes(notice, "vitest is missing. To get it, run `npm install`");
});

Deno.test("an import or a program that the turn invents is the agent's", async () => {
  await using box = await project({ test: "node --test && sh more.sh" }, {
    "a.js": "",
    "a.test.js": nodeTests({ a: 'require("./a")' }),
    "more.sh": "",
  });
  for (
    const files of [{ "a.js": 'require("invented");' }, { "a.js": "", "more.sh": "env invented" }]
  ) {
    const { agent } = await playTurn(box, files);
    assertMatch((await agent.stop()).block, /Tests failing[^]*invented/);
    await box.sh("git checkout -q .");
  }
});

Deno.test("an old failure stays old when the turn installs a package", async () => {
  await using box = await checkedProject("node --test", {
    "a.test.js": nodeTests({ stale: "false" }),
  });
  const { agent } = await playTurn(box);
  await agent.stop();
  await agent.prompt();
  await agent.shell(
    "mkdir -p node_modules/ms; echo 1 > node_modules/ms/index.js; echo b > notes.txt",
  );
  assertStringIncludes((await agent.stop()).notice, "from before this turn remain");
});

const failsOnce = (message) => `test -e ../seen || { touch ../seen; echo '${message}'; exit 1; }`;

Deno.test("a failure that goes away on the same content is called flaky", async () => {
  await using box = await checkedProject(`test ! -s notes.txt || ${failsOnce("wrong")}`);
  const { agent, block } = await playTurn(box);
  assertStringIncludes(block, "wrong");
  assertStringIncludes((await agent.stop()).notice, "so it is flaky");
});

Deno.test("one that looks like a busy machine is run again at once", async () => {
  await using box = await checkedProject(failsOnce("Test timed out in 5000ms"));
  const { block, notice } = await playTurn(box);
  assertEquals(block, undefined);
  assertStringIncludes(notice, "so it is flaky");
});

Deno.test("one beside a plain failure is not", async () => {
  await using box = await checkedProject("echo run >> $HOME/../runs; node --test");
  const tests = nodeTests({ plain: "false", busy: 'false, "Test timed out in 5000ms"' });
  assertStringIncludes((await playTurn(box, { "a.test.js": tests })).block, "plain");
  assertEquals(box.read("../runs"), "run\n");
});

Deno.test("a timeout reports the failures that came before it", async () => {
  await using box = await checkedProject("node --test; sleep 600", {}, { timeout: 5 });
  const { block } = await playTurn(box, { "a.test.js": nodeTests({ planted: "false" }) });
  assertMatch(block, /Tests failing[^]*and then ran out of time[^]*planted/);
});

Deno.test("a check that is twice seen to rewrite a file is left out until its command changes", async () => {
  const scripts = (lint) => ({ "package.json": { scripts: { lint, test: "node -e 0" } } });
  await using box = await sandbox({
    ...scripts("node tidy.js"),
    "tidy.js": 'require("fs").appendFileSync("a.txt", "x")',
    "a.txt": "",
  });
  assert(!(await playTurn(box)).notice?.includes("left out"));
  assertMatch(
    (await playTurn(box)).notice,
    /^gate: lint .* left out, because it rewrites files \(a.txt\)[^\n]*$/,
  );
  await playTurn(box);
  assertEquals([box.read("a.txt"), box.log().at(-1).message], [
    "xx",
    "unverified: test passed, lint skipped",
  ]);
  box.write(scripts("node tidy.js --again"));
  await playTurn(box);
  assertEquals(box.read("a.txt"), "xxx");
});

Deno.test("a file that the person saves while checks run leaves them in", async () => {
  await using box = await project({ test: "sh t.sh" }, { "a.txt": "" });
  box.write({
    "t.sh": `node -e 'fs.appendFileSync(Buffer.from("${btoa(box.path("a.txt"))}", "base64"), "x")'`,
  });
  for (let turn = 0; turn < 3; turn++) await playTurn(box);
  assertEquals(outcome(box), "passed");
});

Deno.test("a check that the turn makes rewrite files is a weakened check", async () => {
  await using box = await project({ lint: "node lint.js" }, { "lint.js": "", "a.txt": "" });
  const { block } = await playTurn(box, {
    "lint.js": 'require("fs").appendFileSync("a.txt", "x")',
  });
  assertStringIncludes(block, '- a.txt: the check "lint" now rewrites it');
});

Deno.test("--dry-run leads with the checks, and fits 100 columns", async () => {
  const lint = `eslint --fix ${"some/long/folder ".repeat(12)}`;
  await using box = await project({ test: "docker run tests", lint }, {
    ".prettierrc": "",
    "a.js": "",
  });
  const lines = (await box.gate(["--dry-run"])).stdout.split("\n");
  assertEquals([lines[0], lines.filter((line) => line.length > 100)], ["Checks", []]);
});

Deno.test("among a flood of old findings, only a new one holds the agent", async () => {
  const report =
    `seq 9000 | sed 's|.*|src/file&.ts(1,5): error TS2322: Not a string.|'; cat more; exit 2`;
  await using box = await project({ typecheck: "sh report.sh" }, { "report.sh": report, more: "" });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo > a.ts");
  assertStringIncludes((await agent.stop()).block, "has 9,000 failures also seen without");
  await agent.shell("echo 'a.ts(2,1): error TS2304: Cannot find it.' > more");
  assertMatch((await agent.stop()).block, /1 new, and 9,000 [^]*a\.ts:2 TS2304/);
});

Deno.test("an edit that thousands of calls have followed is still the agent's", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "+", "-");
  await agent.shell("ls");
  await box.sh(`cd $HOME/.local/state/gate/sessions/*; call=$(tail -2 journal.jsonl)
    for n in $(seq 2500); do printf '\\n%s' "$call"; done >> journal.jsonl`);
  assertStringIncludes((await agent.stop()).block, "Tests failing - cannot exit");
});

Deno.test("a package that is checked against another's old build is no pass", async () => {
  await using box = await sandbox({
    ".gate/config.jsonc": { format: { when: "never" } },
    ".gitignore": "node_modules\ndist\n",
    "package.json": { workspaces: ["packages/*"] },
    "packages/lib/package.json": { name: "lib", main: "dist/index.js" },
    "packages/lib/src/index.js": "exports.two = 2;\n",
    "packages/lib/dist/index.js": "exports.two = 2;\n",
    "packages/app/package.json": { dependencies: { lib: "*" }, scripts: { test: "node --test" } },
    "packages/app/a.test.js": nodeTests({ two: 'require("lib").two === 2' }),
  });
  await box.sh("mkdir -p node_modules; ln -s ../packages/lib node_modules/lib");
  await fileClockTick(box);
  const { agent, notice } = await playTurn(box, {
    "packages/lib/src/index.js": "exports.a = 2;\n",
  });
  assertStringIncludes(notice, "packages/lib/dist/index.js is older than this change to lib");
  assertEquals(box.log().at(-1).outcome, "unverified");

  await agent.prompt();
  await agent.write("packages/lib/src/index.js", "exports.two = 1 + 1;\n");
  await box.sh("cp packages/lib/src/index.js packages/lib/dist");
  assertEquals([(await agent.stop()).notice, box.log().at(-1).outcome], [undefined, "passed"]);
});
