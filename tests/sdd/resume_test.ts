import { assertEquals, assertStringIncludes } from "@std/assert";
import { testWith } from "../support/tools.ts";
import {
  commits,
  fail,
  OUTAGE,
  PASS,
  PHASE,
  plan,
  play,
  project,
  quickProject,
  SUMMARY,
} from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);

/** Kills gate the first time that it is called with a given name, once `../pid` exists. */
const KILL_ONCE = `#!/bin/sh
cd "$HOME/.."
[ -f pid ] && mkdir "killed-$1" 2>/dev/null || exit 0
kill -KILL "$(cat pid)"
# Gate's end takes this script along, however long that takes.
sleep 600
`;
const inDocsCommit = (step) => `#!/bin/sh\n[ ! -f ${SUMMARY} ] || kill-once ${step}\n`;

/** One task that fails its code review once, beside work of the person's that `git add -A` sweeps. */
async function runToEnd({ killing }) {
  const check = "kill-once checks-$(git rev-list --count HEAD)";
  await using box = await project(undefined, { ".gate/config.jsonc": { checks: { test: check } } });
  box.write({
    "../bin/kill-once": KILL_ONCE,
    ".git/hooks/pre-commit": inDocsCommit("before-docs"),
    ".git/hooks/post-commit": inDocsCommit("after-docs"),
    "mine.txt": "MINE\n",
  });
  await box.sh("echo MINE > staged.txt; git add staged.txt");
  const lines = () => box.read("t1.txt").trim().split("\n").length;
  const verdicts = [];
  let child;
  const reviewer = (stage, verdict) => async () => {
    if (killing && !box.read(`../${stage}-${lines()}`)) {
      box.write({ [`../${stage}-${lines()}`]: "killed" });
      child.kill("SIGKILL");
      await child.status;
    } else verdicts.push(`${stage} ${lines()}`);
    return verdict();
  };
  const worker = (role, text) => () => [
    `kill-once ${role}-start; printf '${text}' > t1.txt; kill-once ${role}-edited
    git add -A; kill-once ${role}-staged; git commit -qm ${role}; kill-once ${role}-committed`,
  ];
  await using run = play(box, {
    executor: worker("executor", "1\\n"),
    fixer: worker("fixer", "1\\n2\\n"),
    spec: reviewer("spec", () => PASS),
    code: reviewer("code", () => lines() === 1 ? fail("Add a line") : PASS),
  });

  let kills = 0;
  for (;; kills++) {
    child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], { env: run.env });
    if (killing) box.write({ "../pid": String(child.pid) });
    await child.stdin.close();
    const { code, signal, stdout } = await child.output();
    if (signal) continue;
    assertEquals(code, 0, new TextDecoder().decode(stdout));
    break;
  }
  const state = await box.sh("git log -p --format=%s; git status --porcelain; cat mine.txt");
  const stable = state.replace(
    /\b[0-9a-f]{7,}\b|\d{4}-\d\d-\d\d(T[\d:.]+Z)?|\d+min|Spent:.*/g,
    "…",
  );
  return { kills, verdicts, stable };
}

test("killed at each step in turn and resumed, a run ends as one that was left alone", async () => {
  const [calm, killed] = [await runToEnd({ killing: false }), await runToEnd({ killing: true })];
  // Four in each of two agents that edit, two runs of the checks, four reviews, two in the last commit.
  assertEquals([calm.kills, killed.kills], [0, 16]);
  assertEquals(killed.verdicts, ["spec 1", "code 1", "spec 2", "code 2"]);
  assertEquals(killed.stable, calm.stable);
});

test("Ctrl-C ends the agent, a second run is refused, and the commit is still reviewed", async () => {
  await using box = await project();
  let rival;
  const interrupt = async () => {
    rival = await run.sdd();
    child.kill("SIGINT");
    await child.status;
  };
  await using run = play(box, { executor: () => [commits("t1.txt"), interrupt] });
  const child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], { env: run.env });
  await child.stdin.close();
  const { code, stdout } = await child.output();
  assertEquals([code, rival.code], [130, 2]);
  assertStringIncludes(rival.output, "Another gate sdd is running");
  assertStringIncludes(new TextDecoder().decode(stdout), "Interrupted");
  assertEquals((await run.sdd()).code, 0);
  assertEquals(run.order(), ["executor 1", "spec 1", "code 1"]);
});

test("a finished task stays finished after a rebase, and starts over after a reset", async () => {
  const wait = '<task type="checkpoint:human-action"><action>Log in</action></task>';
  await using box = await quickProject({ "01-01": plan([1, wait]) });
  await using run = play(box);
  await run.sdd();
  await box.sh("git commit -q --amend -m Reworded");
  assertStringIncludes((await run.sdd()).output, "(done earlier)");
  await box.sh("git reset -q --hard HEAD~1");
  assertEquals((await run.answer("done")).code, 0);
  assertEquals(run.order().join(), "executor 1,spec 1,code 1,executor 1,spec 1,code 1");
});

test("a commit that awaits review is reviewed after a rebase, without the new base", async () => {
  await using box = await quickProject();
  await using run = play(box, {
    spec: ({ nth }) => nth === 1 ? fail("Add a line") : PASS,
    fixer: () => OUTAGE,
  });
  await run.sdd();
  await box.sh(`git switch -qc upstream HEAD~1; echo THEIRS > other; git add other
    git commit -q --amend -m Upstream; git rebase -q --onto upstream main~1 main`);
  assertEquals((await run.sdd()).code, 0);
  assertEquals(run.order().slice(3), ["spec 1", "code 1"]);
  assertEquals(["+line", "THEIRS"].map((text) => run.agents[4].prompt.includes(text)), [
    true,
    false,
  ]);
});

test("a summary that an agent wrote finishes no plan, even after --restart", async () => {
  await using box = await quickProject({ "01-01": plan([1]), "01-02": plan([2]) });
  const forge = `echo Done | tee ${SUMMARY} ${SUMMARY.replace("01-01", "01-02")}`;
  await using run = play(box, { executor: ({ nth }) => nth === 1 ? forge : undefined });
  assertEquals((await run.sdd()).code, 1);
  assertEquals((await run.sdd(["--allow", "shell", "--restart"])).code, 0);
  const reviewed = run.agents.filter(({ role }) => role === "code").map(({ plan }) => plan);
  assertEquals(reviewed, ["01-01", "01-02"]);
});

/** Runs phase 1 until `commands` of its first executor have run, and gate is killed. */
async function killedAfter(box, commands) {
  const kill = async () => {
    child.kill("SIGKILL");
    await child.status;
  };
  const run = play(box, { executor: ({ nth }) => nth === 1 ? [commands, kill] : undefined });
  const child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], { env: run.env });
  await child.stdin.close();
  await child.output();
  return run;
}

test("after a kill, no plan is ended by what the agent wrote", async () => {
  await using box = await quickProject({
    "01-01": plan([1]),
    "01-02": plan([2]),
    "01-03": plan([3]),
  });
  await using run = await killedAfter(
    box,
    `cd ${PHASE}; echo Done | tee 01-01-SUMMARY.md 01-02-SUMMARY.md
    { printf -- '---\\nstatus: superseded\\n'; tail -n +2 01-03-PLAN.md; } > x; mv x 01-03-PLAN.md`,
  );
  assertStringIncludes((await run.sdd(["--dry-run"])).output, "3 plans to execute");
  assertEquals((await run.sdd()).code, 0);
  const reviewed = run.agents.filter(({ role }) => role === "code").map(({ plan }) => plan);
  assertEquals(reviewed, ["01-01", "01-02", "01-03"]);
});

test("after a kill, ignored plans come back, and what the person has written since stays", async () => {
  await using box = await quickProject(undefined, { ".gitignore": ".planning\n" });
  box.write({ "notes.txt": "MINE\n" });
  await using run = await killedAfter(box, "git clean -qfdx; touch .git/index.lock");
  box.write({ "notes.txt": "LATER\n" });
  const { code, output } = await run.sdd();
  assertEquals([code, box.read("notes.txt")], [0, "LATER\n"], output);
  assertEquals(box.read(output.match(/As it was: (.*)/)[1]), "MINE\n");
});

test("a run that version 0.1.0 began, and that was killed, is put in order and finished", async () => {
  await using box = await quickProject(undefined, { ".gitignore": ".env\n" });
  box.write({ "notes.txt": "MINE\n", ".env": "MINE=1\n" });
  await using run = await killedAfter(box, `git add -A; ${commits("t1.txt")}; git clean -qfx`);
  const folder = await box.sh(`echo ${box.state}/projects/*/sdd`);
  const { v, head, files, staged, paths, ignored, plan, taskFiles, versions } = JSON.parse(
    box.read(`${folder}/held.json`),
  );
  const copied = versions.filter(({ whole }) => !whole)
    .map(({ path, stamp }) => ({ ...files.find((file) => file.path === path), path, stamp }));
  const old = { v, head, files, staged, paths, ignored, plan, taskFiles, versions: copied };
  box.write({ [`${folder}/held.json`]: old });
  await box.sh("rm -r links phases watch.json", { cwd: folder });
  assertEquals((await run.sdd()).code, 0);
  assertEquals(run.order(), ["executor 1", "spec 1", "code 1"]);
  assertEquals(
    await box.sh("git status --porcelain; cat .env notes.txt"),
    "?? notes.txt\nMINE=1\nMINE",
  );
});
