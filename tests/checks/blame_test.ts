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
  assertStringIncludes((await agent.stop()).notice, "from before this turn remain");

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
  assertMatch((await agent.stop()).block, /has 1 failure from before this turn\n.*stale/);
});

Deno.test("a test that now fails with another value is new", async () => {
  const files = {
    "a.test.js": nodeTests({ sums: 'false, `got ${require("./n")}`' }),
    "n.json": "1",
  };
  await using box = await checkedProject("node --test", files);
  assertAllNew(await playTurn(box, { "n.json": "2" }));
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

const HIDING = {
  "a later step": { scripts: { test: "node --test && node lint.js" } },
  "a posttest script": { scripts: { test: "node --test", posttest: "node lint.js" } },
  "a second run of the tool": { scripts: { test: "node --test && node --test b.test.js" } },
  "a step that no reader knows": { scripts: { test: "node --test; node lint.js; exit 1" } },
  "a file that does not load": { files: { "b.test.js": "throw new Error('no');" } },
  "cut output": { scripts: { test: "yes noise-noise-noise-noise | head -c 5000000; node --test" } },
};
for (const [what, { scripts = { test: "node --test" }, files }] of Object.entries(HIDING)) {
  Deno.test(`an old failure excuses nothing where ${what} could hide a new one`, async () => {
    const project = { ...OLD, "lint.js": "", "package.json": { scripts }, ...files };
    await using box = await checkedProject("npm test", project);
    assertAllNew(await playTurn(box));
  });
}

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
  "bun run --filter '*' test": "` failed\n",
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
  const tests = Object.fromEntries(Array.from({ length: 60 }, (_, n) => [`case ${n}`, "false"]));
  const checks = Object.fromEntries([1, 2, 3].map((n) => [`more${n}`, `N=${n} node --test`]));
  await using box = await checkedProject("node --test", {}, { checks });
  const { block } = await playTurn(box, { "a.test.js": nodeTests(tests) });
  assert(block.length <= 4000);
  assertEquals(block.match(/^a.test.js:4 case 0$/gm).length, 4);
  assertEquals(block.match(/^… and \d+ more\nFull log: /gm).length, 4);
});
