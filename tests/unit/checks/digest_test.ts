import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { newFailures, newLines } from "../../../lib/checks/blame/new_failures.ts";
import { digest } from "../../../lib/checks/report/digest.ts";
import { readFailures } from "../../../lib/checks/report/read_failures.ts";
import { KeptOutput } from "../../../lib/checks/run/kept_output.ts";
import { sandbox } from "../../support/sandbox.ts";
import { ROOT } from "../../support/tools.ts";

const PROJECT = "/project";
const printed = (name) => Deno.readTextFileSync(`${ROOT}/tests/fixtures/outputs/${name}.txt`);
const read = (output, run, root = PROJECT) => readFailures(output, root, { run, folder: "" });
const digestOf = (output, run, limit = 3000) =>
  digest({ output, status: "failed", check: { run, folder: "" } }, limit, PROJECT);

/** Real output: its command, how many failures it has, and a part of its digest. */
const WHOLE_RUNS = {
  cargo_test_backtrace: ["cargo test", 4, "    left: 3\n   right: 4\ntests/i.rs:1 it: x"],
  go_test_verbose: ["go test -v", 2, "a_test.go:4 TestSub/one_two: bad"],
  maven_junit5: ["mvn test", 2, "CalcTest.java:6 ex.CalcTest.stale: "],
  pytest: ["pytest", 6, "test_a.py:13 test_lib: json.decoder.JSONDecodeError"],
  ruff_concise: ["ruff check", 5, "test_a.py:1 F401: `os` imported but unused"],
  tsc_pretty: ["tsc --pretty", 2, "a.ts:1 TS2322: Type 'string' is not"],
};
const NODE_CRASH = ["node --test", 5, "b.test.js:1 failed to load\n  Error: Cannot find module"];
const BROKEN_RUNS = {
  biome_syntax: ["biome check", 5, "b.js:1 parse: Expected an identifier"],
  biome_truncated: ["biome lint", 20, "Found 25 errors."],
  cargo_check: ["cargo check", 1, "src/lib.rs:7 E0308\n  mismatched types\n  expected `i32`"],
  cargo_test_stopped: ["cargo test", 2, 'src/lib.rs tests::err: Error: "e"'],
  deno_test_crash: ["deno test", 3, "b_test.ts:1 uncaught error: error: (in promise) Error: top"],
  eslint_syntax: ["eslint", 4, "b.js:1: Parsing error"],
  go_build: ["go build", 2, "c/c.go:2: declared and not used: x"],
  go_test_crash: ["go test", 6, "b/b_test.go:3 TestP"],
  go_vet_compile: ["go vet", 2, "d/d.go:3: fmt.Printf format"],
  jest_crash: ["jest", 5, "b.test.js:1 Test suite failed to run: Cannot find module"],
  maven_compile: ["mvn test", 1, "src/main/java/ex/Calc.java:1\n  cannot find symbol"],
  mocha_hook: ["mocha", 5, 'test/add.js:9 hooked > "before all" hook for "x": Error: h'],
  mypy_syntax: ["mypy", 1, "test_b.py:1 syntax: Invalid syntax"],
  node20_spec_crash: NODE_CRASH,
  node20_tap_crash: NODE_CRASH,
  node24_spec_crash: NODE_CRASH,
  pytest_collection: ["pytest", 1, "SyntaxError: invalid syntax"],
  pytest_exitfirst: ["pytest", 1, "test_a.py:7 test_adds\n  assert 3 == 4"],
  ruff_syntax: ["ruff check", 2, "test_b.py:1 invalid-syntax: Expected an identifier"],
  vitest_crash: ["vitest run", 4, "c.test.js:1 same 1: Error: x\n  The same in c.test.js:1 same 2"],
};
const RUNS = Object.entries({ ...WHOLE_RUNS, ...BROKEN_RUNS });

for (const [name, [run, count, part]] of RUNS) {
  const whole = name in WHOLE_RUNS;
  Deno.test(`${name} is read, and ${whole ? "hides nothing" : "may hide failures"}`, () => {
    const { failures, complete } = read(printed(name), run);
    assertEquals([failures.length, complete], [count, whole]);
    const text = digestOf(printed(name), run);
    assertStringIncludes(text, part);
    assert(
      !/\/project|node_modules|node:internal|site-packages|\/rustc\/|org\.junit/.test(text),
      text,
    );
  });
}

Deno.test("output that disagrees with the tool's own totals may hide failures", () => {
  const totals = { pytest: "5 failed", ruff_concise: "Found 5", maven_junit5: "Failures: 2" };
  for (const [name, total] of Object.entries(totals)) {
    const output = printed(name).replaceAll(total, total.replace(/\d/, "9"));
    assertEquals(read(output, WHOLE_RUNS[name][0]).complete, false, name);
  }
  assertEquals(read(`${printed("pytest")}FAIL Required test coverage`, "pytest").complete, false);
});

Deno.test("only a command that ends with the tool, run to its end, hides nothing", async () => {
  await using box = await sandbox({
    "package.json":
      '\ufeff{"scripts": {"py": "pytest", "pytest": "pytest && mypy", "x": "npm run x"}}',
    "web/package.json": { scripts: { py: "pytest && mypy" } },
    justfile: "both: py\r\n  mypy\r\n\r\npy:\r\n  # Quietly.\r\n  @pytest \\\r\n    -q\r\n",
  }, { git: false });
  const verdicts = {
    "uv run pytest -q 2>&1": true,
    "ruff check && A=1 python -m pytest": true,
    "yarn py": true,
    "just py": true,
    "just both": false,
    "pytest --maxfail 9": false,
    "pytest a; pytest b": false,
    "pytest & wait": false,
    "npm run pytest": false,
    "run-s pytest lint": false,
    "cd web && npm run py": false,
    "npm run x": false,
    "./unknown": false,
  };
  for (const [run, whole] of Object.entries(verdicts)) {
    assertEquals(read(printed("pytest"), run, box.root).complete, whole, run);
  }
  const builds = ["mvn test -pl :core", "mvn verify", "mvn test checkstyle:check"];
  assertEquals(builds.map((run) => read(printed("maven_junit5"), run).complete), [
    true,
    false,
    false,
  ]);
});

Deno.test("unknown output gives the lines that look like errors, then its end", () => {
  const steps = (word) => Array.from({ length: 500 }, (_, n) => `${word} ${n}`);
  const output = [
    "\n> app@1.0.0 test\n> runner --fail\n",
    ...steps("compiling"),
    "TypeError: bad input",
    "    at parse (/project/src/parse.js:3:9)",
    "    at run (/project/node_modules/runner/index.js:1:1)",
    ...steps("linking"),
    "gave up",
    "npm error code 1",
  ].join("\n");
  assertEquals(digestOf(output, "runner").split("\n"), [
    "TypeError: bad input",
    "    at parse (src/parse.js:3:9)",
    "linking 0",
    "linking 1",
    "gave up",
  ]);
});

Deno.test("a Go example's output is its message", () => {
  const output = "--- FAIL: ExampleSum (0.00s)\ngot:\n3\nwant:\n4\nFAIL\nFAIL\tsum\t0.1s\n";
  assertEquals(read(output, "go test").failures[0].message, ["got:", "3", "want:", "4"]);
});

Deno.test("short unknown output is shown whole", () => {
  const output = "case 1: 5\ncase 2: 6\ncase 3: 7\n> 8 was wanted";
  assertEquals(digestOf(output, "runner"), output);
});

Deno.test("addresses and temporary folders are noise, and tested values are not", () => {
  const isNew = (now, before) =>
    newFailures([{ name: "a", message: [now] }], [{ name: "a", message: [before] }]).length > 0;
  const noise = ["<A at 0x7f00aa#b>", "Thing@1b6d35#f", "/pytest-#/a", "/tmp/TestA12345#/001"];
  const values = ["got 0xdeadbee#", "took #ms", "a.js:#:1", "/tmp/a#", "me@abcdef#.test", "line #"];
  for (const text of [...noise, ...values]) {
    assertEquals(
      isNew(text.replace("#", "1"), text.replace("#", "2")),
      values.includes(text),
      text,
    );
  }
});

Deno.test("any mix of the tools' lines gives a digest within its limit", async () => {
  const lines = RUNS.flatMap(([name]) => printed(name).split("\n"));
  const stretch = fc.tuple(fc.nat(lines.length), fc.nat(40))
    .map(([start, length]) => lines.slice(start, start + length).join("\n"));
  const outputs = fc.array(fc.oneof(stretch, fc.string({ unit: "binary" })), { maxLength: 12 });
  const commands = fc.constantFrom("pnpm -r test", "npm t -ws", ...RUNS.map(([, [run]]) => run));
  await fc.assert(
    fc.property(outputs, commands, fc.nat(1500), (parts, run, limit) => {
      assert(digestOf(parts.join("\n"), run, limit).length <= limit);
    }),
    { seed: 1, numRuns: 400 },
  );
});

Deno.test("losing any stretch of a run never passes for a whole run with fewer failures", async () => {
  const withTotals = RUNS.filter(([name]) => name in WHOLE_RUNS && /^(py|ruff|mav|tsc)/.test(name));
  await fc.assert(
    fc.property(
      fc.constantFrom(...withTotals),
      fc.nat(),
      fc.nat(),
      ([name, [run, count]], a, b) => {
        const lines = printed(name).split("\n");
        const totals = lines.findLastIndex((line) => /^Found |Tests run|^=+ \d/.test(line));
        const [from, to] = [a % totals, b % totals].sort((x, y) => x - y);
        const { complete, failures } = read(lines.toSpliced(from, to - from).join("\n"), run);
        assert(!complete || failures.length === count);
      },
    ),
    { seed: 1, numRuns: 200 },
  );
});

Deno.test("kept output has no control characters, however its bytes arrive", async () => {
  const pieces = fc.constantFrom("\x1b[31m", "\x1b]0;t\x07", "\x1b", "\r", "\n", "\0", "é", "a");
  await fc.assert(
    fc.property(fc.array(pieces), fc.nat(40), (parts, at) => {
      const bytes = new TextEncoder().encode(parts.join(""));
      const kept = new KeptOutput();
      for (const chunk of [bytes.subarray(0, at), bytes.subarray(at)]) kept.add(chunk);
      assert(/^[éa\n]*$/.test(kept.text()), JSON.stringify(kept.text()));
    }),
    { seed: 1 },
  );
});

Deno.test("a Maven failure whose trace was cut lies in its class's file", async () => {
  const paths = ["a/src/test/java/ex/ATest.java", "b/src/test/java/other/ATest.java"];
  await using box = await sandbox(Object.fromEntries(paths.map((path) => [path, ""])), {
    git: false,
  });
  const output = "[ERROR] ex.ATest.adds -- Time elapsed: 0.1 s <<< ERROR!\n" +
    "java.lang.StackOverflowError\n\tat ex.A.add(A.java:3)\n";
  const { failures } = readFailures(output, box.path(""), { run: "mvn test", folder: "" });
  assertEquals(failures.map(({ file }) => file), [paths[0]]);
});

Deno.test("a Rust test that panics inside a library lies in its own program", () => {
  const output =
    "     Running tests/cli.rs (target/debug/deps/cli-189f)\n---- exits stdout ----\n" +
    "thread 'exits' panicked at /home/me/crates/assert-1.0/src/lib.rs:250:5:\nUnexpected success\n";
  assertEquals(
    digestOf(output, "cargo test").split("\n")[0],
    "tests/cli.rs exits: Unexpected success",
  );
});

Deno.test("a failure with a cause lies in the test, and not where the cause's trace ends", () => {
  const outputs = {
    "mvn test": "[ERROR] ex.CalcTest.adds -- Time elapsed: 0.1 s <<< FAILURE!\nError\n" +
      "\tat ex.CalcTest.adds(CalcTest.java:7)\nCaused by: Error\n\tat ex.Calc.add(Calc.java:3)\n",
    pytest: "=== FAILURES ===\n___ test_adds ___\ncalc.py:3: ValueError\n" +
      "During handling of the above exception\ntest_calc.py:7:\nE   Error\ncalc.py:5: Error\n",
  };
  const places = Object.entries(outputs).flatMap(([run, output]) =>
    read(output, run).failures.map(({ file, line }) => `${file}:${line}`)
  );
  assertEquals(places, ["CalcTest.java:7", "test_calc.py:7"]);
});

Deno.test("Maven's progress is no new failure", () => {
  const error = "[ERROR] Source option 5 is no longer supported.\n";
  const now = `Downloading from central: a.jar\n[INFO] Compiling 7 source files\n${error}`;
  assertEquals(newLines(now, `[INFO] Compiling 6 source files\n${error}`), []);
  assertEquals(newLines(`${now}[ERROR] Other\n`, error), ["[ERROR] Other"]);
});
