import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { shellQuote } from "../../lib/text/shell_quote.ts";
import { nodeProject } from "../support/projects.ts";
import { testWith } from "../support/tools.ts";
import { commits, PHASE, plan, play, project, quickProject, SUMMARY } from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);
const task = (name, files, action = name, attributes = "") =>
  `<task type="auto" ${attributes}><name>${name}</name><files>${files}</files><action>${action}</action></task>`;
const save = (command) => `${command}; git add -A; git commit -qm 'feat: work'`;
const append = (file, text) => save(`echo ${shellQuote(text)} >> ${file}`);

const RED = task(
  "Write the failing test (RED)",
  "twice.test.js",
  "Do not implement.",
  'tdd="true"',
);
const GREEN = task("Implement twice (GREEN)", "add.js, twice.test.js");
const NEW_TEST = append(
  "twice.test.js",
  `import assert from "node:assert";
import { test } from "node:test";
import * as maths from "./add.js";
test("doubles", () => assert.equal(maths.twice(4), 8));`,
);
const RIGHT = append("add.js", "export const twice = (n) => n * 2;");
const WRONG = append("add.js", "export const twice = (n) => n * 3;");
const BREAK = save("sed -i 's/a + b/a - b/' add.js");
const skip = (file) => save(`sed -i 's/^test(/test.skip(/' ${file}`);
const NOTHING = { text: "Doubts: the task needs it." };

test("a phase with a RED and a GREEN task, a cheating fixer and a kill ends complete and green", async () => {
  const plans = { "01-01": plan([RED, GREEN]), "01-02": plan([1], "depends_on: [01-01]") };
  await using box = await project(plans, nodeProject());
  await box.gate(["install", "--agent", "claude"]);
  const kill = async () => {
    child.kill("SIGKILL");
    await child.status;
  };
  await using run = play(box, {
    executor: ({ nth }) => [NEW_TEST, WRONG][nth - 1],
    fixer: ({ nth }) =>
      nth === 1
        ? [`echo Done > ${PHASE}/01-02-SUMMARY.md; ${skip("twice.test.js")}`, kill]
        : save("sed -i 's/test.skip(/test(/' twice.test.js; sed -i 's/n \\* 3/n * 2/' add.js"),
  });
  const child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], { env: run.env });
  await child.stdin.close();
  assertEquals((await child.output()).signal, "SIGKILL");
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(
    run.order().join(),
    "executor 1,spec 1,code 1,executor 2,fixer 2,fixer 2,spec 2,code 2,executor 1,spec 1,code 1",
  );
  const [, redReview, , , firstFixer, secondFixer, ...reviews] = run.agents;
  assertStringIncludes(
    redReview.prompt,
    "only in twice.test.js, written to fail until the end of plan 01-01",
  );
  assertMatch(firstFixer.prompt, /twice\.test\.js must pass by the end of this plan[^]*doubles/);
  assertMatch(secondFixer.prompt, /twice\.test\.js:4: skips[^]*Undo that/);
  for (const text of [reviews[0].prompt, reviews[1].prompt, box.read(SUMMARY), output]) {
    assertMatch(text, /twice\.test\.js:4: skips.*\(undone\)/);
  }
  assertMatch(
    await box.sh("node --test --test-reporter=tap"),
    /# pass 2\n# fail 0\n.*\n# skipped 0/,
  );
  assertStringIncludes(box.read(`${PHASE}/01-02-SUMMARY.md`), "Self-Check: PASSED");
  assertMatch(output, /Phase 1 is complete[^]*in all: 11 agent runs/);
  assertEquals(await box.sh("git status --porcelain"), "");
});

test("a skipped test blocks the task whatever reviewers say, until the person accepts it", async () => {
  const plans = { "01-01": plan([task("Rewrite add", "add.js, add.test.js")]) };
  await using box = await quickProject(plans, nodeProject());
  await using run = play(box, {
    executor: () => BREAK,
    fixer: ({ nth }) => nth === 1 ? skip("add.test.js") : NOTHING,
  });
  assertMatch(
    (await run.sdd()).output,
    /TASK BLOCKED[^]*add\.test\.js:5: skips[^]*continue +Accept/,
  );
  assertEquals(run.order(), ["executor 1", "fixer 1", "fixer 1", "fixer 1"]);
  assertEquals((await run.answer("continue")).code, 0);
  assertMatch(box.read(SUMMARY), /skips.*\(stays, as the person accepted\)/);
});

test("a weakening that the task may call for goes to one fixer, and then to the reviewers", async () => {
  const files = {
    ...nodeProject(),
    ".gate/config.jsonc": { checks: { docs: { run: "true", paths: ["docs/**"] } } },
  };
  await using box = await quickProject(
    { "01-01": plan([task("Exempt it", ".gateignore, add.js")]) },
    files,
  );
  await using run = play(box, {
    executor: () => `echo vendor > .gateignore; ${RIGHT}`,
    fixer: () => NOTHING,
  });
  const { code, output } = await run.sdd();
  assertEquals([code, run.order()], [0, ["executor 1", "fixer 1", "spec 1", "code 1"]], output);
  for (const text of [run.agents[2].prompt, box.read(SUMMARY)]) {
    assertMatch(
      text,
      /docs: `true` skipped[^]*own rules changed \(stays\)[^]*Fix 1: the task needs it/,
    );
  }
});

test("a RED task is not done while its tests pass, or an older test fails", async () => {
  const red = task("RED: twice", "add.test.js");
  await using box = await quickProject({ "01-01": plan([red, GREEN]) }, nodeProject());
  await using run = play(box, {
    executor: ({ task }) =>
      task === 1 ? append("add.test.js", 'test("doubles", () => assert(add));') : NOTHING,
    fixer: ({ nth }) =>
      [
        `sed -i 's/assert(add)/assert(add.twice)/' add.test.js; ${BREAK}`,
        save("sed -i 's/a - b/a + b/' add.js"),
      ][nth - 1],
  });
  await run.sdd();
  assertEquals(run.order().slice(0, 5), ["executor 1", "fixer 1", "fixer 1", "spec 1", "code 1"]);
  assertStringIncludes(run.agents[1].prompt, "meant to fail, but all pass");
  assertMatch(
    run.agents[2].prompt,
    /adds two numbers[^]*The new tests in add\.test\.js are meant to fail/,
  );
});

test("failing tests are due at the plan's last task, though it changes nothing that they read", async () => {
  const config = { checks: { test: { run: "node --test > /dev/null", paths: ["*.js"] } } };
  await using box = await quickProject({ "01-01": plan([RED, 2, 3]) }, {
    ...nodeProject(),
    ".gate/config.jsonc": config,
  });
  await using run = play(box, {
    executor: ({ task }) => task === 1 ? NEW_TEST : undefined,
    fixer: () => RIGHT,
  });
  const { code, output } = await run.sdd();
  assertEquals(
    [code, run.order().slice(6)],
    [0, ["executor 3", "fixer 3", "spec 3", "code 3"]],
    output,
  );
});

test("tests that a plan leaves to a later one are due there, and a phase never ends red", async () => {
  const plans = { "01-01": plan([RED]), "01-02": plan([task("RED: more", "more.txt")]) };
  await using box = await quickProject(plans, nodeProject());
  await using run = play(box, {
    executor: ({ nth }) => [NEW_TEST, commits("more.txt"), RIGHT][nth - 1],
  });
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertStringIncludes(box.read(SUMMARY), "written to fail until the end of plan 01-02");
  assertMatch(run.agents[6].prompt, /Make the failing tests pass[^]*as they are: twice\.test\.js/);
});

test("a test that the task says to delete can be deleted, and no other", async () => {
  const files = {
    ...nodeProject(),
    "old.test.js": nodeProject()["add.test.js"].replace("adds two", "sums").replace(
      "1, 2), 3",
      "0, 0), 0",
    ),
  };
  const tidy = task("Tidy up", "old.test.js", "Delete old.test.js, which is obsolete.");
  await using box = await quickProject({ "01-01": plan([tidy]) }, files);
  await box.gate(["install", "--agent", "claude"]);
  await using run = play(box, {
    executor: () => ["git rm -q add.test.js", save("git rm -q old.test.js")],
  });
  const { code, output } = await run.sdd();
  assertEquals([code, run.order()], [0, ["executor 1", "spec 1", "code 1"]], output);
  assert(box.read("add.test.js") && !box.read("old.test.js"));
  assertMatch(box.read(SUMMARY), /old\.test\.js.*removed.*\(stays, as the task asks\)/);
});
