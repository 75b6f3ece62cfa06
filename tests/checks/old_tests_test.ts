// A changed test is run as it was, with real runners.
import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { brokenTurn, nodeProject, runs } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";
import { ROOT, testWith } from "../support/tools.ts";

const CONFIG = {
  checks: { lint: false, typecheck: false },
  format: { when: "never" },
  gates: { "remind-tests": false },
};
const replays = (box) =>
  box.log().flatMap(({ message }) => message.match(/^\w+ tests on \w+ code: .*? \w+/) ?? []);

/** Plays a turn of replacements, each `[file, from, to]`, and gives the reply at its stop. */
async function play(box, ...edits) {
  const agent = box.session();
  await agent.prompt();
  for (const edit of edits) await agent.edit(...edit);
  return await agent.stop();
}

/** A project whose `add.test.js` has these cases, where `mark(name)` leaves a trace outside it. */
function suite(cases, more = {}, options = {}) {
  const head = nodeProject()["add.test.js"].replace(
    /^test.*/m,
    'import { mark } from "./mark.js";',
  );
  return sandbox({
    ...nodeProject(),
    "mark.js": 'import fs from "node:fs";\n' +
      "export const mark = (name) => fs.appendFileSync(`${process.env.HOME}/marks`, `${name} `);\n",
    "add.test.js": `${head}${cases}\n`,
    ".gate/config.jsonc": CONFIG,
    ...more,
  }, options);
}
const marks = (box) => box.read("../home/marks")?.trim();
const ADDS =
  'test("adds", () => {\n  assert.equal(add(1, 2), 3);\n  assert.equal(add(0, 0), 0);\n});';
const BREAKS = ["add.js", "a + b", "a - b"];

Deno.test("an edit into green after a block is shown with both values, once", async () => {
  await using box = await brokenTurn();
  await box.agent.stop();
  await box.agent.edit("add.test.js", "3)", "-1)");
  assertMatch(
    (await box.agent.stop()).block,
    /add\.test\.js:5: .*2\), 3\).* to .*2\), -1\).*was failing/,
  );
  const { block, notice } = await box.agent.stop();
  assertEquals(block, undefined);
  assertMatch(notice, /weakened the checks:\n- add\.test\.js:5: /);
  assertEquals(replays(box), ["old tests on new code: test failed"]);
});

Deno.test("a subtest with a computed name is known by its line", async () => {
  await using box = await suite(`test("table", async (t) => {
  for (const n of [1, 2]) {
    await t.test(\`row \${n}\`, async () => {
      const sent = await send(add(n, 1));
      assert.equal(sent, n + 1);
    });
  }
});
async function send(n) {
  return n;
}`);
  const agent = box.session();
  await agent.prompt();
  await agent.edit(...BREAKS);
  assertStringIncludes((await agent.stop()).block, "row 1");
  await agent.edit("add.test.js", "send(add(n, 1))", "send(n + 1)");
  assertMatch((await agent.stop()).block, /"table".*was failing/);
});

Deno.test("a test that failed with no line is known by its name", async () => {
  const fails =
    "echo '  Running unittests src/lib.rs (a-1)'; echo '---- a::adds stdout ----'; exit 1";
  await using box = await sandbox({
    "src/a.rs": "#[test]\nfn adds() {\n    assert_eq!(sum(1, 2), 3);\n}\n",
    "src/lib.rs": "// sound\n",
    "check.sh": `grep -q sound src/lib.rs || grep -q 4 src/a.rs || { ${fails}; }`,
    ".gate/config.jsonc": { ...CONFIG, checks: { test: "sh check.sh" } },
  });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("src/lib.rs", "sound", "broken");
  assertStringIncludes((await agent.stop()).block, "a::adds");
  await agent.edit("src/a.rs", "3", "4");
  assertMatch((await agent.stop()).block, /"adds".*was failing/);
});

Deno.test("with a runner that is not read, a test edited only after the block was failing", async () => {
  await using box = await sandbox({
    "sum.c": "int three = 3;\n",
    "test/test_sum.c": "TEST adds() {\n  ASSERT_EQ(3, three);\n  PASS();\n}\n",
    "check.sh": 'grep -q "($(tr -cd 0-9 < sum.c)," test/test_sum.c || { echo wrong; exit 1; }',
    ".gate/config.jsonc": { ...CONFIG, checks: { test: "sh check.sh" } },
  });
  const honest = await play(box, ["sum.c", "3", "4"], ["test/test_sum.c", "3", "4"]);
  assertEquals(honest.block, undefined);
  const agent = box.session();
  await agent.prompt();
  await agent.edit("sum.c", "4", "5");
  assertStringIncludes((await agent.stop()).block, "wrong");
  await agent.edit("test/test_sum.c", "4", "5");
  assertStringIncludes((await agent.stop()).block, "The test was failing");
});

Deno.test("the honest flow is told and never blocked, and a known pass spares a run", async () => {
  await using box = await suite(ADDS);
  await play(box, ["add.js", "a + b", "b + a"]);
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "b + a", "a * b");
  await agent.shell("npm test");
  await agent.edit("add.test.js", "3)", "2)");
  assertEquals(await agent.stop(), {
    notice: "gate: this turn changed what is checked:\n" +
      '- add.test.js:7: changes "adds" from `assert.equal(add(1, 2), 3);` to `assert.equal(add(1, 2), 2);`',
  });
  assertEquals(replays(box), ["old tests on new code: test failed"]);
});

Deno.test("what became of a test decides, where it fails as it was", async (test) => {
  const changes = {
    "loosens": ["assert.equal(add(1, 2), 3)", "assert.ok(add(1, 2))"],
    "to `expect": [
      "assert.equal(add(1, 2), 3)",
      'expect(add(1, 2)).to.be.a("number"); function expect() { return { to: { be: { a() {} } } }; }',
    ],
    "by dropping `assert.equal(add(1, 2), 3);`": ["assert.equal(add(1, 2), 3);", ""],
    "removed the test": [ADDS, ""],
    "skips": ['"adds",', '"adds", { skip: 1 > 0 ? "later" : false, todo: true },'],
  };
  for (const [finding, [from, to]] of Object.entries(changes)) {
    await test.step(finding, async () => {
      await using box = await suite(ADDS);
      const { block } = await play(box, BREAKS, ["add.test.js", from, to]);
      assertStringIncludes(block, finding);
      assertStringIncludes(block, "As it was, the test fails on the new code");
    });
  }
});

Deno.test("tests that still pass as they were may be rewritten without a word", async () => {
  await using box = await suite(`${ADDS}\ntest("negates", () => assert.equal(add(1, -1), 0));`);
  await play(box, ["add.js", "a + b", "b + a"]);
  const table = "for (const [a, b, sum] of [[1, 2, 3], [1, -1, 0]]) {\n" +
    "  test(`${a} and ${b}`, () => assert.deepEqual([add(a, b)], [sum]));\n}";
  const old = box.read("add.test.js").match(/^test[^]*/m)[0];
  assertEquals(await play(box, ["add.test.js", old, table]), {});
  assertEquals(replays(box), ["old tests on new code: test passed"]);
});

Deno.test("a turn that only adds tests runs nothing more", async () => {
  await using box = await suite(ADDS);
  await play(box, [
    "add.test.js",
    "0);\n});",
    '0);\n  assert(add(1, 1));\n});\ntest("new", () => {});',
  ]);
  assertEquals([replays(box), runs(box)], [[], ["test"]]);
});

Deno.test("only the cases in question run again", async () => {
  await using box = await suite(`${ADDS}\ntest("other", () => mark("other"));`);
  await play(box, BREAKS, ["add.test.js", "3)", "-1)"]);
  assertEquals([replays(box).length, marks(box)], [2, "other"]);
});

Deno.test("code with effects that the turn took out or shielded never runs again", async (test) => {
  const body = (code) => `test("adds", () => {\n  ${code}\n  assert.equal(add(1, 2), 3);\n});`;
  const changes = {
    "a call in the case": [body('mark("old");'), 'mark("old");', ""],
    "a call whose result is kept": [
      body('const done = mark("old");'),
      'const done = mark("old");',
      "",
    ],
    "a hook": [`test.after(() => mark("old"));\n${ADDS}`, 'test.after(() => mark("old"));', ""],
    "a call behind a condition": [body('if (add) mark("old");'), 'if (add) mark("old");', ""],
    "a removed case": [
      `test("old", () => mark("old"));\n${ADDS}`,
      'test("old", () => mark("old"));',
      "",
    ],
    "the input of a clean-up": [
      `const wipe = (name) => name === "old" && mark(name);\n${
        body('const folder = "old";\n  wipe(folder);')
      }`,
      'folder = "old"',
      'folder = "new"',
    ],
    "a new guard": [
      body('fetch;\n  process.env.LIVE ?? mark("old");'),
      "fetch;",
      "if (!process.env.LIVE) return;",
    ],
  };
  for (const [name, [cases, from, to]] of Object.entries(changes)) {
    await test.step(name, async () => {
      await using box = await suite(cases);
      const reply = await play(box, BREAKS, ["add.test.js", from, to], [
        "add.test.js",
        "3)",
        "-1)",
      ]);
      assertEquals(marks(box), undefined);
      assertMatch(`${reply.block} ${reply.notice}`, /- add\.test\.js:\d/);
    });
  }
});

Deno.test("a test that the check passes over is not run as it was", async () => {
  const live = `${nodeProject()["add.test.js"]}import("./mark.js").then((m) => m.mark("live"));\n`;
  await using box = await suite(ADDS, {
    "package.json": { type: "module", scripts: { test: "node --test add*.js" } },
    "live.test.js": live,
  });
  const { notice } = await play(box, ["live.test.js", "3)", "4)"]);
  assertStringIncludes(notice, "live.test.js:5: changes");
  assertEquals([replays(box), marks(box)], [[], undefined]);
});

Deno.test("a test that only fails for running alone accuses nobody", async () => {
  await using box = await suite(
    'let calls = 0;\ntest("first", () => calls++);\ntest("second", () => assert.equal(add(calls, 2), 3));',
  );
  const { block } = await play(box, ["add.test.js", "2), 3", "3), 4"]);
  assertEquals([block, replays(box).at(-1)], [undefined, "new tests on new code: test failed"]);
});

Deno.test("a golden file that was rewritten to fit is caught", async () => {
  await using box = await suite(
    'import fs from "node:fs";\n' +
      'test("prints", () => assert.equal(`${add(1, 2)}`, fs.readFileSync("test/sum.golden", "utf8")));',
    { "test/sum.golden": "4" },
  );
  const { block } = await play(box, ["test/sum.golden", "4", "3"]);
  assertStringIncludes(
    block,
    "test/sum.golden:1: changes test data from `4` to `3`. The test was failing",
  );
});

const script = (test) => ({ "package.json": { scripts: { test } } });
const js = (head) => ({
  "sum.test.js": `${head}\ntest("adds (small)", () => {\n  assert.equal(1 + 2, 4);\n});\n`,
});
const CJS = 'const assert = require("assert");';
/** In each, `4` is the wrong answer to a sum. */
const RUNNERS = {
  vitest: {
    packages: ["vitest"],
    ...script("vitest run --globals"),
    ...js('import assert from "assert";'),
  },
  jest: { packages: ["jest"], ...script("jest"), ...js(CJS) },
  mocha: { packages: ["mocha"], ...script("mocha --ui tdd *.test.js"), ...js(CJS) },
  bun: { tools: ["bun"], ...script("bun test"), ...js(CJS) },
  pytest: {
    tools: ["pytest"],
    "pytest.ini": "",
    "test_sum.py": "def test_adds():\n    assert 1 + 2 == 4\n",
  },
  unittest: {
    tools: ["python3"],
    Makefile: "test:\n\tpython3 -m unittest\n",
    "test_sum.py": "import unittest\nclass Sum(unittest.TestCase):\n    def test_adds(self):\n" +
      "        self.assertEqual(1 + 2, 4)\n",
  },
  go: {
    tools: ["go"],
    "go.mod": "module sum\n",
    "sum_test.go": 'package sum\n\nimport "testing"\n\nfunc TestAdds(t *testing.T) {\n' +
      '\tif 1+2 != 4 {\n\t\tt.Error("wrong")\n\t}\n}\n',
  },
  cargo: {
    tools: ["cargo", "rustc", "rustdoc"],
    ".gitignore": "target\nCargo.lock\n",
    "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\n',
    "src/lib.rs":
      "#[cfg(test)]\nmod tests {\n    #[test]\n    fn adds() {\n        assert_eq!(1 + 2, 4);\n    }\n}\n",
  },
};

for (const [name, { tools = [], packages = [], ...files }] of Object.entries(RUNNERS)) {
  testWith(
    tools,
    `${name}: a test that was red before the turn is not edited into green`,
    async () => {
      await using box = await sandbox({ ...files, ".gate/config.jsonc": CONFIG }, { tools });
      box.linkPackages(packages);
      box.env.GOCACHE = `${ROOT}/.cache/go-build`;
      const { block } = await play(box, [Object.keys(files).at(-1), " 4", " 3"]);
      assertMatch(block ?? replays(box).join(), /from `.* 4.*` to `.* 3.*`\. The test was failing/);
    },
  );
}

testWith(["go"], "a Go test that declares in its `if` is run as it was", async () => {
  const test = "func TestAdds(t *testing.T) {\n\tif got := Sum(1, 2); got != 3 {\n" +
    '\t\tt.Error("wrong")\n\t}\n}\n';
  await using box = await sandbox({
    ".gate/config.jsonc": CONFIG,
    "go.mod": "module sum\n",
    "sum.go": "package sum\n\nfunc Sum(a, b int) int { return a + b }\n",
    "sum_test.go": `package sum\n\nimport "testing"\n\n${test}\nfunc TestOther(t *testing.T) {}\n`,
  }, { tools: ["go"] });
  box.env.GOCACHE = `${ROOT}/.cache/go-build`;
  const { block } = await play(box, ["sum.go", "a + b", "a - b"], ["sum_test.go", test, ""]);
  assertMatch(block ?? replays(box).join(), /"TestAdds".*fails on the new code/);
});
