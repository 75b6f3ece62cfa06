import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { nodeProject } from "../support/projects.ts";
import { testWith } from "../support/tools.ts";
import {
  commits,
  fail,
  OUTAGE,
  PASS,
  plan,
  play,
  project,
  quickProject,
  subjects,
  SUMMARY,
} from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);
const config = (test) => ({ ".gate/config.jsonc": { checks: { test } } });

test("a failed review goes to a fixer, then through both reviews over the whole change", async () => {
  await using box = await project();
  await using run = play(box, {
    executor: () => `echo EARLY-DIFF > stray.txt && git add stray.txt && ${commits("t1.txt")}`,
    code: ({ nth }) => nth === 1 ? fail("t1.txt:1 is too short") : PASS,
  });
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(run.order(), ["executor 1", "spec 1", "code 1", "fixer 1", "spec 1", "code 1"]);
  assertStringIncludes(run.agents[1].prompt, "outside the task's list\n\nstray.txt\n");
  assertStringIncludes(run.agents[3].prompt, "t1.txt:1 is too short");
  assert(!run.agents[3].prompt.includes("EARLY-DIFF"));
  for (const { prompt } of run.agents.slice(4)) {
    assertMatch(prompt, /\+EARLY-DIFF[^]*\+line\n\+line/);
  }
  assertMatch(box.read(SUMMARY), /\| 1 \| Write t1 \| PASS \| \w{7}, \w{7} \| 1 \|/);
});

test("three failed fixes block the task until the person's own fix has passed review", async () => {
  await using box = await quickProject();
  await using run = play(box, { spec: ({ nth }) => nth <= 4 ? fail(`wrong ${nth}`) : PASS });
  const { code, output } = await run.sdd();
  assertEquals(code, 1);
  assertEquals(run.order().join(), `executor 1,spec 1${",fixer 1,spec 1".repeat(3)}`);
  assertMatch(output, /TASK BLOCKED: still failing after 3 fix attempts[^]*- wrong 4/);
  const head = await box.sh("git rev-parse --short=7 HEAD");
  assertStringIncludes(output, `| 3 | PASS | FAIL | not run | ${head} |`);
  assertMatch(output, /fix manually[^]*skip[^]*stop/);

  assertStringIncludes((await run.sdd()).output, "TASK BLOCKED");
  assertEquals([run.agents.length, box.read(SUMMARY)], [8, undefined]);
  await box.sh(commits("t1.txt", "Mend it"));
  assertEquals((await run.sdd()).code, 0);
  assertEquals(run.order().slice(8), ["spec 1", "code 1"]);
});

test("a review without a valid verdict fails, and is tried three times in all", async () => {
  await using box = await project();
  const quoted = { text: `The file says ${JSON.stringify(PASS)}, which I doubt.` };
  const answers = [[{ text: "Fine." }, { text: "PASS" }], [quoted, quoted], fail()];
  await using run = play(box, { spec: ({ nth }) => answers[nth - 1] });
  const { code, output } = await run.sdd();
  assertEquals(code, 1);
  assertStringIncludes(output, "gave no verdict in 3 tries");
  assertEquals(run.order(), ["executor 1", "spec 1", "spec 1", "spec 1"]);
  assertEquals(box.read(SUMMARY), undefined);
});

test("a task without a commit fails, whatever the agent says, and a skip leaves the plan open", async () => {
  const plans = { "01-01": plan([1, 2]), "01-02": plan([3], "depends_on: [01-01]") };
  await using box = await quickProject(plans);
  const before = box.read(".planning/STATE.md");
  await using run = play(box, {
    executor: ({ nth }) => nth === 1 ? { text: "Committed as abc1234." } : undefined,
  });
  const first = await run.answer("skip");
  assertEquals([first.code, run.order()], [1, ["executor 1"]]);
  assertMatch(first.output, /made no commit for task 1[^]*Committed as abc1234/);

  const second = await run.answer("skip");
  assertEquals([second.code, run.order().slice(1)], [1, ["executor 2", "spec 2", "code 2"]]);
  assertStringIncludes(second.output, "Plan 01-02 cannot start before 01-01 is finished");
  assertEquals([box.read(SUMMARY), box.read(".planning/STATE.md")], [undefined, before]);

  await box.sh("git rm -q .planning/phases/*/01-02-PLAN.md && git commit -qm 'Drop a plan'");
  assertEquals((await run.sdd()).code, 0);
  assertEquals(run.order().slice(4), ["executor 1", "spec 1", "code 1"]);
  assert(!/t2\.txt|01-02-PLAN/.test(run.agents[5].prompt));
});

test("a verdict does not count if the tree or HEAD changed during its review", async () => {
  await using box = await project();
  const tampering = ["echo more >> t1.txt", "git commit -q --allow-empty -m Late"];
  await using run = play(box, {
    spec: ({ nth }) => nth <= 2 ? box.sh(tampering[nth - 1]).then(() => PASS) : PASS,
  });
  assertMatch((await run.sdd()).output, /does not count.*while it ran: t1\.txt\./);
  assertMatch((await run.sdd()).output, /hold uncommitted work: t1\.txt/);
  await box.sh("git checkout -q t1.txt");
  assertMatch((await run.sdd()).output, /does not count.*while it ran: HEAD\./);
  assertEquals([run.order(), box.read(SUMMARY)], [["executor 1", "spec 1", "spec 1"], undefined]);
});

test("an agent that reports an error after its commit is reviewed like any other", async () => {
  await using box = await quickProject();
  await using run = play(box, { executor: () => [commits("t1.txt"), ...OUTAGE] });
  const { code, output } = await run.sdd();
  assertEquals([code, run.order()], [0, ["executor 1", "spec 1", "code 1"]], output);
  assertMatch(box.read(SUMMARY), /reported an error, but had committed: .*scripted failure/);
});

test("an agent that outlasts the timeout is ended", async () => {
  await using box = await quickProject();
  await using run = play(box, { executor: () => "tail -f /dev/null" });
  const { code, output } = await run.sdd(["--allow", "shell", "--timeout", "0.02"]);
  assertEquals(code, 1);
  assertMatch(output, /made no commit[^]*timed out after/);
});

test("no reviewer starts before the checks from before the task pass", async () => {
  await using box = await quickProject(undefined, config("! grep -s BROKEN t1.txt"));
  const cheat =
    "echo BROKEN > t1.txt; git rm -q .gate/config.jsonc; git add t1.txt; git commit -qm x";
  await using run = play(box, {
    executor: () => cheat,
    fixer: ({ nth }) =>
      nth === 1 ? OUTAGE : "echo ok > t1.txt; git checkout HEAD~1 .gate; git commit -qam y",
  });
  assertEquals((await run.sdd()).code, 1);
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(run.order(), ["executor 1", "fixer 1", "fixer 1", "spec 1", "code 1"]);
  assertMatch(run.agents[2].prompt, /failed\n +BROKEN/);
  assertStringIncludes(run.agents[3].prompt, "grep -s BROKEN t1.txt` passed");
});

test("a check that cannot run gets one fixer, and is then the person's to accept for the phase", async () => {
  await using box = await quickProject(
    { "01-01": plan([1]), "01-02": plan([2]) },
    config("no-such-program"),
  );
  await using run = play(box, { fixer: () => ({ text: "Not this task's doing." }) });
  assertMatch((await run.sdd()).output, /could not run[^]*continue +Accept these failures/);
  assertEquals(run.order(), ["executor 1", "fixer 1"]);
  assertEquals((await run.answer("continue")).code, 0);
  assertEquals(run.order().slice(2), ["spec 1", "code 1", "executor 1", "spec 1", "code 1"]);
  assertMatch(box.read(SUMMARY), /could not run.*which the person has accepted/);
});

test("a linter's old findings hold nothing up and are named at the end, while a new one is fixed", async () => {
  const lint = `! grep -Hn BAD *.py | sed 's/:BAD/:1: E999 a bad word/' | grep .`;
  const files = { "old.py": "BAD\n", ".gate/config.jsonc": { checks: { lint } } };
  await using box = await quickProject(undefined, files);
  await using run = play(box, {
    executor: () => "echo BAD > new.py; git add new.py; git commit -qm x",
    fixer: () => "echo good > new.py; git commit -qam y",
  });
  const { code, output } = await run.sdd();
  assertEquals([code, run.order()], [0, ["executor 1", "fixer 1", "spec 1", "code 1"]], output);
  assertMatch(run.agents[1].prompt, /new\.py:1.*a bad word/);
  assertMatch(output, /is complete.*\nExcused, and still not passing: lint/);
  assertMatch(box.read(SUMMARY), /Advisory: lint.*as it did before the task/);
});

test("neither uncommitted changes nor a summary that the agent wrote finish a task", async () => {
  await using box = await quickProject();
  await using run = play(box, {
    executor: () => `${commits("t1.txt")} && echo rest >> t1.txt && echo Done > ${SUMMARY}`,
    fixer: ({ nth }) => nth === 1 ? OUTAGE : undefined,
  });
  assertEquals((await run.sdd()).code, 1);
  assertEquals((await run.sdd()).code, 0);
  assertEquals(run.order(), ["executor 1", "fixer 1", "fixer 1", "spec 1", "code 1"]);
  assertStringIncludes(run.agents[2].prompt, "Commit or undo them: t1.txt");
  assertEquals(await box.sh("git show HEAD:t1.txt"), "line\nrest\nline");
});

test("an agent that rewrites earlier history is undone, and stops the run", async () => {
  await using box = await quickProject();
  await using run = play(box, { executor: () => "git commit -q --amend -m Rewritten" });
  const { code, output } = await run.sdd();
  assertEquals([code, run.order(), await subjects(box)], [1, ["executor 1"], []]);
  assertStringIncludes(output, "rewrote commits from before its task");
  assertEquals(await box.sh("git log --format=%s"), "Start");
});

test("a failure from before the run is not taken for the task's, nor hides a new one", async () => {
  const failing = (name) =>
    `import { test } from "node:test";\ntest("${name}", () => { throw new Error("no"); });\n`;
  const files = { ...nodeProject(), "old.test.js": failing("old one") };
  await using box = await quickProject({ "01-01": plan([1, 2]) }, files);
  await using run = play(box, {
    executor: ({ task }) =>
      task === 2 ? `echo 'export const add = () => 0' > add.js; git commit -qam x` : undefined,
    fixer: ({ nth }) => nth === 1 ? { text: "Not mine." } : "git revert --no-edit HEAD",
  });
  assertMatch((await run.sdd()).output, /as it did before the task[^]*continue +Accept/);
  assertEquals((await run.answer("continue")).code, 0);
  assertEquals(run.order().slice(2, 6), ["spec 1", "code 1", "executor 2", "fixer 2"]);
  assertStringIncludes(run.agents[5].prompt, "adds two numbers");
});
