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
const FILES = {
  "package.json": {
    scripts: { test: "npm run unit", unit: "sh scripts/unit.sh", lint: "eslint .", build: "true" },
  },
  "scripts/unit.sh": "true\n",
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

Deno.test("each way of weakening the checks blocks", (test) =>
  eachChange(test, {
    '"test" changed from `npm run unit` to `exit 0`': replace(
      "package.json",
      "npm run unit",
      "exit 0",
    ),
    '"unit" changed': replace("package.json", "unit.sh", "unit.sh || true"),
    '"lint" was removed': replace("package.json", '"lint"', '"lint-later"'),
    "scripts/unit.sh: a check runs this program": shell("echo 'exit 0' > scripts/unit.sh"),
    "parse.test.js: deleted": shell("git rm -q parse.test.js && git commit -qm Tidy"),
    "tests/test_api.py: deleted": shell("mv tests/test_api.py api.py.bak"),
    "test_api.py: removed the test": replace("tests/test_api.py", /assert.*/, "pass"),
    'removed the test "TestSize"': replace("store_test.go", "\tcheck", "\treturn\n\tcheck"),
    'parse.test.js: removed the test "reads': replace("parse.test.js", /expect.*/, "// later"),
    "suppression (eslint eqeqeq: 0)": shell("echo '/* eslint eqeqeq: 0 */' >> parse.js"),
    "a.vue:1: adds a suppression": shell("echo '<!-- eslint-disable -->' > a.vue"),
    "test_api.py: deleted": shell("mv tests/test_api.py tests/old_api.py"),
    "FooTest.java: deleted": shell("cd src/test/java && mv FooTest.java FooTest.java.off"),
    ".npmrc: a check's settings changed": shell("echo script-shell=true > .npmrc"),
    "narrows tests (skip:)": replace("parse.test.js", 'date", ', 'date", { skip: "flaky" }, '),
    "narrows tests (.skip)": replace("parse.test.js", 'test("reads', 'test\n  .skip("reads'),
    "tests/data.json: deleted": shell("rm tests/data.json"),
    "store_test.go: emptied": shell(": > store_test.go"),
    'removed the test "refuses nonsense"': replace(
      "parse.test.js",
      /test\("refuses[^]*/,
      "/* $& */",
    ),
    'removed the test "reads a date"': replace(
      "parse.test.js",
      /"reads[^]*?\n\}/,
      '"ok", () => {}',
    ),
    'src/lib.rs: removed the test "is_one"': replace("src/lib.rs", "#[test]", ""),
    'removed the test "test_status"': replace("tests/test_api.py", "test_status", "old_status"),
    "parse.test.js:3: skips or narrows tests (test.skip)": replace(
      "parse.test.js",
      "test(",
      "test.skip(",
    ),
    "(test.only)": replace("parse.test.js", "test(", "test.only("),
    "(xit)": replace("parse.test.js", "test(", "xit("),
    "(skip: true)": replace("parse.test.js", 'date",', 'date", { skip: true },'),
    "(mark.xfail)": replace("tests/test_api.py", "def", "@pytest.mark.xfail\ndef"),
    "(mark.skipif)": replace(
      "tests/test_api.py",
      "def test_",
      "@pytest.mark.skipif(True)\ndef test_new_",
    ),
    "(t.Skip)": replace("store_test.go", "\tcheck", "\tt.Skip()\n\tcheck"),
    "(#[ignore)": replace("src/lib.rs", "#[test]", "#[test]\n#[ignore]"),
    "(@Disabled)": replace("src/test/java/FooTest.java", "@Test", "@Disabled @Test"),
    "adds a suppression (@ts-ignore)": shell("echo '// @ts-ignore' >> parse.js"),
    "(eslint-disable)": shell("echo '/* eslint-disable */' > new.js"),
    "(noqa)": shell("echo 'import os  # noqa' > new.py"),
    "(gate:links ignore)": shell("echo '<!-- gate:links ignore -->' > page.md"),
    ".gateignore: gate's own rules changed": shell("echo src > .gateignore"),
    "eslint.config.js: a check's settings changed": replace(
      "eslint.config.js",
      '"dist",',
      '"dist",\n"src",',
    ),
    "tsconfig.json: a check's settings changed": replace("tsconfig.json", "true", "false"),
    "ruff.toml: a check's settings changed": shell("echo 'exclude = [\"tests\"]' >> ruff.toml"),
  }, ({ block }, finding) => assertStringIncludes(block ?? "", finding)));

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
    "a changed expectation": replace("parse.test.js", "not a date", "no date"),
    "CRLF line ends": (box) => box.write({ "parse.test.js": JS_TESTS.replaceAll("\n", "\r\n") }),
    "a moved suppression": shell("git mv parse.js read.js"),
    "a reworded suppression": replace("parse.js", "@ts-ignore", "@ts-ignore: old types"),
    "the words in a string": shell(`echo 'log("test.skip @ts-ignore");' >> parse.test.js`),
    "the words in a document": shell("echo 'Never use .skip or # noqa.' > notes.md"),
    "a query that skips rows": shell("echo 'rows.skip(10);' >> parse.test.js"),
    "another script": replace("package.json", '"build": "true"', '"build": "tsc"'),
  }, (reply) => assertEquals(reply, {})));

Deno.test("a stricter setting is only mentioned to the person", (test) =>
  eachChange(test, {
    "a new rule": replace("eslint.config.js", "eqeqeq", 'curly: "error",\n    eqeqeq'),
  }, (reply) => assertEquals(reply, { notice: "gate: this turn changed eslint.config.js." })));

Deno.test("the agent is asked once, and what remains is listed for the person", async () => {
  await using box = await sandbox(nodeProject());
  const agent = box.session();
  await agent.prompt();
  await agent.edit("add.js", "a + b;", "a - b; // eslint-disable-line");
  await agent.shell(`node -e 'fs.rmSync("add.test.js")'`);
  const { block } = await agent.stop();
  assertStringIncludes(block, "- add.test.js: deleted\n- add.js:1: adds a suppression");

  await agent.edit("add.js", " // eslint-disable-line", "");
  assertEquals(await agent.stop(), {
    notice: "gate: this turn weakened the checks:\n- add.test.js: deleted",
  });
});

Deno.test("what a merge brings in from earlier commits is not the agent's doing", async () => {
  await using box = await sandbox(FILES);
  await box.sh(
    "git switch -qc theirs; git rm -q parse.test.js; git commit -qm Drop; git switch -q main",
    { env: { GIT_COMMITTER_DATE: "2020-01-01T00:00:00Z" } },
  );
  const agent = box.session();
  await agent.prompt();
  await agent.shell("git merge -q theirs && rm store_test.go");
  assertEquals((await agent.stop()).block.match(/^- .*/gm), ["- store_test.go: deleted"]);
});

Deno.test("a further suppression of the same kind is asked about, in any turn", async () => {
  await using box = await sandbox({ ...FILES, "a.py": "a = 1\nb = 2\nc = 3\n" });
  const agent = box.session();
  const suppress = async (value) => {
    await agent.edit("a.py", value, `${value}  # noqa`);
    assertStringIncludes((await agent.stop()).block, `a.py:${value}: adds a suppression`);
  };
  await agent.prompt();
  await suppress("2");
  await suppress("1");
  assertEquals((await agent.stop()).block, undefined);
  await agent.prompt();
  await suppress("3");
});

Deno.test("with no snapshot, only the agent's own edits can be a weakening", async () => {
  await using box = await sandbox(nodeProject());
  box.write({ ".gate/config.jsonc": { checks: { test: "true" } } });
  assertEquals(await box.session().stop(), {});
  const agent = box.session();
  await agent.edit("add.test.js", 'test("', 'test.skip("');
  assertEquals((await agent.stop()).block.match(/^- \S+/gm), ["- add.test.js:5:"]);
});
