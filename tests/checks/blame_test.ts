import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { testWith } from "../support/tools.ts";
import {
  checkedProject,
  copyLog,
  nodeTests,
  ONE_OF_EACH,
  ONLY_OLD,
  playTurn,
} from "./_checked_project.ts";

const OLD = { "a.test.js": nodeTests({ stale: "1 === 2" }) };

function assertAllNew({ block }) {
  assertMatch(block, /` failed\n/);
  assert(!block.includes("before this turn"), block);
}

Deno.test("an old failure is told once a session, and a new one still blocks", async () => {
  await using box = await checkedProject("node --test", OLD);
  const { agent, block } = await playTurn(box);
  assertMatch(block, new RegExp(`${ONLY_OLD}[^]*a.test.js:4 stale`));
  assert(!/cannot exit|before this turn/.test(block), block);
  assertStringIncludes((await agent.stop()).notice, "also seen without this turn's changes remain");

  await agent.prompt();
  await agent.write("notes.txt", "more");
  const later = await agent.stop();
  assertEquals(later.block, undefined);
  assertStringIncludes(later.notice, "from before this turn remain");

  await agent.prompt();
  await agent.write("b.test.js", nodeTests({ recent: "false" }));
  assertMatch((await agent.stop()).block, new RegExp(`${ONE_OF_EACH}.*\nb.test.js:4 recent`));
  assertEquals(copyLog(box).length, 1, "later turns use the stored result");
});

Deno.test("the strict setting blocks on old failures every time", async () => {
  await using box = await checkedProject("node --test", OLD, { stop: { oldFailures: "block" } });
  const { agent } = await playTurn(box);
  assertMatch((await agent.stop()).block, /has 1 failure also seen .*\n.*stale/);
});

Deno.test("a test that now fails with another value is new", async () => {
  const files = {
    "a.test.js": nodeTests({ sums: 'false, `got ${require("./n")}`' }),
    "n.json": "1",
  };
  await using box = await checkedProject("node --test", files);
  assertAllNew(await playTurn(box, { "n.json": "2" }));
});

Deno.test("an old failure stays old whatever folder, port, id and time it names", async () => {
  const varying =
    "`/tmp/run-${Math.random().toString(36)}/a localhost:${30000 + process.pid % 30000} " +
    "${crypto.randomUUID()} ${new Date().toISOString()}`";
  const files = { "a.test.js": nodeTests({ stale: `false, ${varying}` }) };
  await using box = await checkedProject("node --test", files);
  assertStringIncludes((await playTurn(box)).block, ONLY_OLD);
});

Deno.test("one old failure excuses only one of its like", async () => {
  await using box = await checkedProject("node --test", OLD);
  const twice = `${OLD["a.test.js"]}test("stale", () => assert(1 === 2));\n`;
  const { block } = await playTurn(box, { "a.test.js": twice });
  assertMatch(block, new RegExp(`${ONE_OF_EACH}.*\na.test.js:5 `));
});

Deno.test("without a snapshot, every failure is new", async () => {
  await using box = await checkedProject("node --test", OLD);
  assertAllNew(await box.session().stop());
});

Deno.test("no copy is made where it cannot help", async () => {
  await using box = await checkedProject("node --test", { "a.test.js": nodeTests({ a: "true" }) });
  const { agent, block } = await playTurn(box, { "b.test.js": nodeTests({ b: "false" }) });
  assertAllNew({ block });
  await agent.edit("b.test.js", "false", "true");
  assertEquals((await agent.stop()).block, undefined);
  assertAllNew(await playTurn(box, { "a.test.js": nodeTests({ a: "false" }) }));
  assertEquals(copyLog(box), []);
});

const BEHIND = {
  "a later step": { test: "node --test && node lint.js" },
  "a posttest script": { test: "node --test", posttest: "node lint.js" },
  "a step that no reader knows": { test: "node --test; node lint.js; exit 1" },
};
for (const [what, scripts] of Object.entries(BEHIND)) {
  Deno.test(`an old failure does not hide a new one in ${what}`, async () => {
    const project = { ...OLD, "lint.js": "", "package.json": { scripts } };
    await using box = await checkedProject("npm test", project);
    const { agent, block } = await playTurn(box, { "lint.js": 'throw Error("planted");' });
    assertMatch(block, /cannot exit[^]*planted/);
    await agent.write("lint.js", "// sound\n");
    assertStringIncludes((await agent.stop()).block, ONLY_OLD);
  });
}

testWith(["pytest"], "nor does one at which the runner stops", async () => {
  const tests = "import a\ndef test_stale(): assert False\ndef test_recent(): assert a.N == 1\n";
  const files = { "a.py": "N = 1\n", "test_a.py": tests };
  await using box = await checkedProject("pytest -x", files, { tools: ["pytest"] });
  assertMatch((await playTurn(box, { "a.py": "N = 2\n" })).block, /cannot exit[^]*test_recent/);
});

testWith(["pytest"], "a test file that its changed imports keep from loading is new", async () => {
  const tests = (names) => `from a import ${names}\ndef test_a(): assert N == 1\n`;
  const files = { "a.py": "N = 1\n", "test_a.py": tests("N") };
  await using box = await checkedProject("pytest", files, { tools: ["pytest"] });
  assertAllNew(await playTurn(box, { "test_a.py": tests("N, M") }));
});

Deno.test("output that was cut excuses nothing", async () => {
  const test = "yes noise-noise-noise-noise | head -c 5000000; node --test";
  await using box = await checkedProject(test, OLD);
  assertAllNew(await playTurn(box));
});

Deno.test("a file that did not load before either is old, and a new failure beside it is not", async () => {
  await using box = await checkedProject("node --test", {
    "a.test.js": nodeTests({ recent: 'require("./n") == 1' }),
    "b.test.js": "throw new Error('no');",
    "n.json": "1",
  });
  const { agent, block } = await playTurn(box, { "n.json": "2" });
  assertMatch(block, new RegExp(`${ONE_OF_EACH}.*\na.test.js:4 recent`));
  await agent.write("n.json", "1 ");
  assertStringIncludes((await agent.stop()).block, ONLY_OLD);
});

testWith(["pytest"], "a wrong import in a rewritten test is the turn's", async () => {
  for (const wrong of ["from os import invented", "from invented import sep"]) {
    const test = "\n\n\ndef test_a():\n    assert sep\n";
    await using box = await checkedProject("pytest", { "test_a.py": `from os import sep${test}` }, {
      tools: ["pytest"],
    });
    const { block } = await playTurn(box, { "test_a.py": wrong + test });
    assertStringIncludes(block, "cannot exit");
  }
});

Deno.test("a tool with no reader is judged by its lines, whatever their times and places", async () => {
  await using box = await checkedProject("./odd", {
    "odd":
      '#!/bin/bash\ngrep -Hn bad a.txt; echo "$(wc -l < a.txt) files, took ${RANDOM}ms"; exit 1',
    "a.txt": "bad one\n",
  });
  const { agent, block } = await playTurn(box, { "a.txt": "bad two\nbad one\n" });
  assertMatch(block, /cannot exit[^]*bad two/);
  await agent.write("a.txt", "fine\nbad one\n");
  assertStringIncludes((await agent.stop()).block, ONLY_OLD);
  assertEquals((await agent.stop()).block, undefined);
});

Deno.test("only the test files that failed run again", async () => {
  const counted = 'require("fs").appendFileSync(process.env.HOME + "/ran", "x");';
  await using box = await checkedProject("npm test", {
    ...OLD,
    "b.test.js": nodeTests({ fine: "true" }, counted),
    "package.json": { scripts: { test: "node --test *.test.js" } },
  });
  assertStringIncludes((await playTurn(box)).block, ONLY_OLD);
  assertEquals(box.read("../home/ran"), "x");
});

const HARM = 'require("fs").writeFileSync(process.env.HOME + "/harmed", "")';
/** Each is the files before and after, and whether the old failure can still be told. */
const TAKEN_OUT = {
  "a case": [
    { "a.test.js": nodeTests({ wipes: `${HARM} ?? 1`, stale: "false" }) },
    { "a.test.js": nodeTests({ wipes: "true", stale: "false" }) },
    true,
  ],
  "a file's set-up": [
    { "a.test.js": nodeTests({ stale: "false" }, `${HARM};`) },
    { "a.test.js": nodeTests({ stale: "false" }) },
  ],
  "a helper": [
    { "a.test.js": nodeTests({ stale: "false" }, 'require("./tests/h");'), "tests/h.js": HARM },
    { "tests/h.js": "// safe\n" },
  ],
};
for (const [what, [before, after, isTold]] of Object.entries(TAKEN_OUT)) {
  Deno.test(`code that the turn took out of ${what} never runs again`, async () => {
    await using box = await checkedProject("node --test", before);
    const { block } = await playTurn(box, after);
    assertEquals([box.read("../home/harmed"), block.includes(ONLY_OLD)], [undefined, !!isTold]);
  });
}

Deno.test("a failure that the person's own edit brought is not the agent's", async () => {
  await using box = await checkedProject("node --test", {
    "a.test.js": nodeTests({ theirs: 'require("./n") == 1' }),
    "n.json": "1",
  });
  const agent = box.session();
  await agent.prompt();
  await agent.write("notes.txt", "mine");
  await agent.before("Read", { file_path: box.path("notes.txt") });
  box.write({ "n.json": "2" });
  assertStringIncludes((await agent.stop()).block, ONLY_OLD);
});

testWith(["make"], "an old failure in the last step of a chain is old", async () => {
  await using box = await checkedProject("make check", {
    ...OLD,
    Makefile: "check: build\n\t@./unit.sh\n\nbuild:\n\tnode -e ''\n",
    "unit.sh": "#!/bin/sh\nset -e\nnpm run unit\n",
    "package.json": { scripts: { preunit: "node -e ''", unit: "node --test" } },
  }, { tools: ["make"] });
  assertStringIncludes((await playTurn(box)).block, ONLY_OLD);
});

const CARGO = ["cargo", "rustc", "rustdoc"];
testWith(
  CARGO,
  "an old failure in one cargo target does not hide a new one in the next",
  async () => {
    await using box = await checkedProject("cargo test", {
      "Cargo.toml": '[package]\nname = "sum"\nversion = "0.1.0"\nedition = "2021"\n',
      ".gitignore": "target\nCargo.lock\n",
      "src/lib.rs": "#[test] fn stale() { panic!() }\n",
      "tests/late.rs": "#[test] fn recent() {}\n",
    }, { tools: CARGO });
    const { block } = await playTurn(box, {
      "tests/late.rs": "#[test] fn recent() { panic!() }\n",
    });
    assertMatch(block, new RegExp(`${ONE_OF_EACH}.*\ntests/late.rs:1 recent`));
  },
);

const FAN_OUTS = {
  "npm test --workspaces": ONE_OF_EACH,
  "pnpm -r --no-bail test": ONE_OF_EACH,
  "bun run --filter '*' test": "test: `bun run",
};
for (const [command, verdict] of Object.entries(FAN_OUTS)) {
  const tools = command.startsWith("npm") ? [] : [command.split(" ")[0]];
  testWith(tools, `${command}: failures are read in each package`, async () => {
    const scripts = { test: "node --test" };
    await using box = await checkedProject(command, {
      "package.json": { private: true, workspaces: ["packages/*"] },
      "pnpm-workspace.yaml": 'packages: ["packages/*"]\n',
      "packages/a/package.json": { name: "a", version: "1.0.0", scripts },
      "packages/a/x.test.js": nodeTests({ same: "false" }),
      "packages/b/package.json": { name: "b", scripts },
      "packages/b/x.test.js": nodeTests({ same: "true" }),
    }, { tools });
    const { block } = await playTurn(box, { "packages/b/x.test.js": nodeTests({ same: "false" }) });
    assertStringIncludes(block, verdict);
    assertMatch(
      block,
      command.startsWith("bun") ? /^x.test.js:4 same/m : /^packages\/b\/x.test.js:4/m,
    );
  });
}

Deno.test("many failing checks share one block of at most 4,000 characters", async () => {
  const tests = Object.fromEntries(
    Array.from({ length: 60 }, (_, n) => [`case ${n}`, `false, "bad ${n}"`]),
  );
  const checks = Object.fromEntries([1, 2, 3].map((n) => [`more${n}`, `N=${n} node --test`]));
  await using box = await checkedProject("node --test", {}, { checks });
  const { block } = await playTurn(box, { "a.test.js": nodeTests(tests) });
  assert(block.length <= 4000);
  assertEquals(block.match(/^a.test.js:4 case 0/gm).length, 4);
  assertEquals(block.match(/^… and \d+ more\nFull log: /gm).length, 4);
});

Deno.test("an error that many tests share is printed once", async () => {
  const tests = Object.fromEntries([1, 2, 3].map((n) => [`case ${n}`, 'false, "bad total"']));
  await using box = await checkedProject("node --test");
  const { block } = await playTurn(box, { "a.test.js": nodeTests(tests) });
  assertEquals(block.split("bad total").length, 2);
  assertStringIncludes(block, "The same in a.test.js:5 case 2, a.test.js:6 case 3");
});
