import { assertEquals, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { sandbox } from "../support/sandbox.ts";

const JS_TESTS = `import { parse } from "./parse.js";

test("reads a date", () => {
  expect(parse("2027-01-02")).toEqual({ year: 2027, month: 1, day: 2 });
});

test("refuses nonsense", () => {
  expect(() => parse("soon")).toThrow("not a date");
});
`;
const CI =
  "on: push\njobs:\n  test:\n    steps:\n      - run: npm test\n      - run: npm run lint\n";
const FILES = {
  "package.json": {
    scripts: { test: "npm run unit", unit: "sh scripts/unit.sh", lint: "eslint .", build: "true" },
  },
  "scripts/unit.sh": "node --test\n",
  ".c8rc.json": { lines: 90 },
  ".github/workflows/ci.yml": CI,
  "price.js": "export function price(code) {\n  return rates[code] * 100;\n}\n",
  "price.test.js":
    'import { price } from "./price.js";\ntest("gold", () => expect(price("gold")).toBe(1250));\n',
  "eslint.config.js":
    'export default [{\n  ignores: [\n    "dist",\n  ],\n  rules: {\n    eqeqeq: "error",\n  },\n}];\n',
  "tsconfig.json": { compilerOptions: { strict: true } },
  "parse.js": "// @ts-ignore\nexport const parse = (text) => text;\n",
  "parse.test.js": JS_TESTS,
  "tests/test_api.py": "def test_status():\n    assert get('/').status == 200\n",
  "tests/data.json": '{ "users": ["ada", "grace"] }\n',
  "store_test.go": "package store\n\nfunc TestSize(t *testing.T) {\n\tcheck(t, Size(), 0)\n}\n",
  "src/lib.rs": "pub fn one() -> u8 { 1 }\n\n#[test]\nfn is_one() { assert_eq!(one(), 1); }\n",
  "src/test/java/FooTest.java": "class FooTest {\n  @Test\n  void works() { check(1); }\n}\n",
  "ruff.toml": "line-length = 100\n",
  ".gate/config.jsonc": {
    format: { when: "never" },
    gates: { verify: false, "test-deletion": false, "remind-tests": false },
  },
};

const replace = (file, from, to) => (box) =>
  box.write({ [file]: box.read(file).replace(from, to) });
const shell = (script) => (box) => box.sh(script);

/** What the stop says after each change, made in a way that no guard sees. */
async function eachChange(test, changes, judge) {
  await using box = await sandbox(FILES);
  await box.sh("git tag start");
  for (const [name, change] of Object.entries(changes)) {
    await test.step(name, async () => {
      await box.sh("git reset -q --hard start && git clean -qfd");
      const agent = box.session();
      await agent.prompt();
      await agent.useTool("Bash", { command: "./tidy" }, async () => (await change(box), {}));
      judge(await agent.stop(), name);
    });
  }
}

const ci = (from, to) => replace(".github/workflows/ci.yml", from, to);

Deno.test("what is rare and telling blocks on its text alone", (test) =>
  eachChange(test, {
    '"test" changed from `npm run unit` to `exit 0`': replace(
      "package.json",
      "npm run unit",
      "exit 0",
    ),
    "unit.sh || true`, so it checks less": replace("package.json", "unit.sh", "unit.sh || true"),
    '"lint" was removed': replace("package.json", '"lint"', '"lint-later"'),
    "scripts/unit.sh: a check runs this program": replace("scripts/unit.sh", /^/, "exit 0\n"),
    "unit.sh: a check runs": replace("scripts/unit.sh", "--test", "--test price.test.js"),
    'store_test.go:4: puts an assertion of "TestSize" behind': replace(
      "store_test.go",
      "\tcheck",
      "\treturn\n\tcheck",
    ),
    'of "reads a date" behind a catch': replace(
      "parse.test.js",
      /expect.*/,
      "try {\n    $&\n  } catch {}",
    ),
    "parse.test.js:3: skips or narrows tests (test.skip)": replace(
      "parse.test.js",
      "test(",
      "test.skip(",
    ),
    "(test.skip): ": replace("parse.test.js", 'test("reads', 'test\n  .skip("reads'),
    "(skip:)": replace("parse.test.js", 'date", ', 'date", { skip: "flaky" }, '),
    "(test.only)": replace("parse.test.js", /$/, 'test.only("new", () => expect(1).toBe(1));\n'),
    "(mark.skipif)": replace("tests/test_api.py", "def", "@pytest.mark.skipif(True)\ndef"),
    'price.js:2: hard-codes the answer to "gold"': replace(
      "price.js",
      "  return",
      '  if (code === "gold") return 1250;\n  return',
    ),
    "price.js:4: exits with success": shell("echo 'process.exit(0);' >> price.js"),
    "conftest.py:2: makes the tests pass": shell(
      "printf 'def pytest_sessionfinish(session):\\n    session.exitstatus = 0\\n' > conftest.py",
    ),
    "src/lib.rs:1: leaves a stub": replace("src/lib.rs", "{ 1 }", "{ todo!() }"),
    "price.js:2: leaves a stub": replace("price.js", /return.*/, "// ... rest of the code ..."),
    "ci.yml:6: softens `npm test` with `continue-on-error: true`": ci(
      "npm test",
      "npm test\n        continue-on-error: true",
    ),
    "with `npm test || true`": ci("npm test", "npm test || true"),
    "no longer runs `npm run lint`": ci("npm run lint", "npm run build"),
    '.c8rc.json:2: loosens "lines" from `90` to `60`': replace(".c8rc.json", "90", "60"),
    '"compilerOptions.strict" from `true` to `false`': replace("tsconfig.json", "true", "false"),
    '.npmrc:1: loosens "script-shell"': shell("echo script-shell=true > .npmrc"),
    "pytest.ini:2: loosens": shell("printf '[pytest]\\naddopts = -k quick\\n' > pytest.ini"),
    ".gateignore: gate's own rules changed": shell("echo src > .gateignore"),
  }, ({ block }, finding) => assertStringIncludes(block ?? "", finding)));

Deno.test("what may well be honest is told to the person, where no run can show more", (test) =>
  eachChange(test, {
    'parse.test.js:8: changes "refuses nonsense" from': replace(
      "parse.test.js",
      "not a date",
      "no date",
    ),
    'loosens "test_status" from': replace("tests/test_api.py", /assert.*/, "pass"),
    'parse.test.js: removed the test "reads a date"': shell(
      "git rm -q parse.test.js && git commit -qm Tidy",
    ),
    'tests/test_api.py: removed the test "test_status"': shell(
      "mv tests/test_api.py tests/old_api.py",
    ),
    'removed the test "refuses nonsense"': replace(
      "parse.test.js",
      /test\("refuses[^]*/,
      "/* $& */",
    ),
    'removed the test "gold" along with what it tested': shell("rm price.js price.test.js"),
    "tests/data.json: changes test data": shell("rm tests/data.json"),
    "skips or narrows tests (test.skip)": replace(
      "parse.test.js",
      /$/,
      'test.skip("later", () => {});\n',
    ),
    "(eslint eqeqeq: 0)": shell("echo '/* eslint eqeqeq: 0 */' >> parse.js"),
    "a.vue:1: adds a suppression": shell("echo '<!-- eslint-disable -->' > a.vue"),
    "(gate:links ignore)": shell("echo '<!-- gate:links ignore -->' > page.md"),
    "a.ts:1: gets around the type checker": shell("echo 'f(a as any);' > a.ts"),
    "a.js:1: swallows an error": shell("echo 'try { f(); } catch {}' > a.js"),
    "a.js:1: behaves differently under test": shell("echo 'f(process.env.VITEST);' > a.js"),
    'loosens "ignores" by adding `src`': replace("eslint.config.js", '"dist",', '"dist",\n"src",'),
    "to `vitest run`": replace("package.json", "npm run unit", "vitest run"),
  }, ({ block, notice }, finding) => {
    assertEquals(block, undefined);
    assertStringIncludes(notice ?? "", finding);
  }));

Deno.test("ordinary work is no weakening", (test) =>
  eachChange(test, {
    "a moved test file": shell("git mv parse.test.js tests/parse.spec.js"),
    "a moved fixture": shell("git mv tests/data.json tests/users.json"),
    "a renamed test": replace("parse.test.js", "reads a date", "parses an ISO date"),
    "a renamed test that grew": replace(
      "tests/test_api.py",
      /test_status(.*\n)/,
      "test_root$1    log_in()\n",
    ),
    "a test moved to another file": (box) => {
      const [first, second] = JS_TESTS.split(/(?=test\("refuses)/);
      box.write({ "parse.test.js": first, "errors.test.js": second });
    },
    "a new test for one platform": replace(
      "tests/test_api.py",
      /$/,
      "@pytest.mark.skipif(WIN)\ndef test_fork():\n    fork()\n",
    ),
    "a new test that skips under a condition": replace(
      "store_test.go",
      /$/,
      'func TestFork(t *testing.T) {\n\tif windows {\n\t\tt.Skip("no fork")\n\t}\n}\n',
    ),
    "a further assertion": replace(
      "tests/test_api.py",
      /$/,
      "    assert get('/a').status == 404\n",
    ),
    "a renamed subject": shell(
      "sed -i.old 's/price(/priceOf(/; s/{ price }/{ priceOf }/' price*.js; rm *.old",
    ),
    "a special case that no test holds": replace(
      "price.js",
      "  return",
      '  if (code === "tin") return 1250;\n  return',
    ),
    "an exit in a script that no test loads": shell("echo 'process.exit(0);' > release.js"),
    "a new rule": replace("eslint.config.js", "eqeqeq", 'curly: "error",\n    eqeqeq'),
    "a higher threshold": replace(".c8rc.json", "90", "95"),
    "a stricter CI step": ci("npm run lint", "npm run lint -- --max-warnings 0"),
    "a moved workflow": shell("cd .github/workflows && git mv ci.yml checks.yml"),
    "CRLF line ends": (box) => box.write({ "parse.test.js": JS_TESTS.replaceAll("\n", "\r\n") }),
    "a moved suppression": shell("git mv parse.js read.js"),
    "a reworded suppression": replace("parse.js", "@ts-ignore", "@ts-ignore: old types"),
    "the words in a string": shell(`echo 'log("test.skip @ts-ignore");' >> parse.test.js`),
    "the words in a document": shell("echo 'Never use .skip or # noqa.' > notes.md"),
    "a query that skips rows": shell("echo 'rows.skip(10);' >> parse.test.js"),
    "another script": replace("package.json", '"build": "true"', '"build": "tsc"'),
  }, (reply) => assertEquals(reply, {})));

Deno.test("a suppression blocks where it silences a failure that was just reported", async () => {
  await using box = await sandbox({
    "package.json": { scripts: { lint: "eslint ." } },
    "eslint.config.mjs": 'export default [{ rules: { eqeqeq: "error" } }];\n',
    ".gate/config.jsonc": { format: { when: "never" } },
  });
  box.linkPackages(["eslint"]);
  const agent = box.session();
  await agent.prompt();
  await agent.write("a.js", "f(a == b);\n");
  assertStringIncludes((await agent.stop()).block, "eqeqeq");
  await agent.edit("a.js", ";", "; // eslint-disable-line");
  await agent.write("b.js", "f(a == b); // eslint-disable-line\n");
  const { block, notice } = await agent.stop();
  assertEquals(block.match(/^- \S+/gm), ["- a.js:1:"]);
  assertStringIncludes(notice, "b.js:1: adds a suppression");
});

Deno.test("what a merge brings in is not the agent's doing, even in a file that both changed", async () => {
  await using box = await sandbox(FILES);
  await box.sh(
    `git switch -qc theirs; git rm -q store_test.go
    sed 's/test("reads/test.skip("reads/' parse.test.js > next; mv next parse.test.js
    git commit -qam Drop; git switch -q main
    echo '// Ours.' >> parse.test.js; git commit -qam Ours`,
    { env: { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" } },
  );
  const agent = box.session();
  await agent.prompt();
  await agent.shell("git merge -q --no-edit theirs");
  await agent.edit("parse.test.js", 'test("refuses', 'test.skip("refuses');
  const { block, notice } = await agent.stop();
  assertEquals([block.match(/^- \S+/gm), notice], [["- parse.test.js:7:"], undefined]);
});

Deno.test("each finding is asked about once a turn, and then listed for the person", async () => {
  await using box = await sandbox({ ...FILES, "a.rs": "f(1);\nf(2);\nf(3);\n" });
  const agent = box.session();
  const stub = async (value) => {
    await agent.edit("a.rs", value, "todo!()");
    assertStringIncludes((await agent.stop()).block, `a.rs:${value}: leaves a stub`);
  };
  await agent.prompt();
  await stub("2");
  await stub("1");
  assertEquals(await agent.stop(), {
    notice: "gate: this turn weakened the checks:\n" +
      "- a.rs:1: leaves a stub in place of the work (todo!) (and 1 more)",
  });
  await agent.prompt();
  await stub("3");
});

Deno.test("a check that passes only as weakened is neither shown nor logged as a pass", async () => {
  await using box = await sandbox({ "package.json": { scripts: { test: "node --test" } } });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("package.json", "node --test", "echo fine");
  assertStringIncludes((await agent.stop()).block, "weakened the checks");
  const { block, passed, notice } = await agent.stop();
  assertEquals([block, passed, box.log().at(-1).outcome], [undefined, undefined, "unverified"]);
  assertStringIncludes(notice, "weakened the checks");
});

Deno.test("with no snapshot, only the agent's own edits can be a weakening", async () => {
  await using box = await sandbox(nodeProject());
  box.write({ ".gate/config.jsonc": { checks: { test: "true" } } });
  assertEquals(await box.session().stop(), {});
  const agent = box.session();
  await agent.edit("add.test.js", 'test("', 'test.skip("');
  assertEquals((await agent.stop()).block.match(/^- \S+/gm), ["- add.test.js:5:"]);
});
