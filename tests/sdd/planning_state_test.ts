import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import {
  commits,
  PHASE,
  plan,
  planningFiles,
  play,
  project,
  quickProject,
  sample,
  SUMMARY,
} from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);
const preview = async (box, phase = "1") => {
  const { stdout, stderr } = await box.gate(["sdd", phase, "--dry-run"]);
  return stdout + stderr;
};
const withStatus = (status) => `---\nnot: valid: yaml\nstatus: ${status}\n---\n`;

test("a superseded plan does not run, count or hold up another", async () => {
  await using box = await quickProject({
    "01-01": plan([1], "depends_on: [01-02]"),
    "01-02": withStatus('"Superseded" # by 01-01'),
  });
  await using run = play(box);
  const { code, output } = await run.sdd();
  assertEquals([code, run.agents.length], [0, 3], output);
  assertStringIncludes(output, "Superseded: 01-02");
  assertMatch(
    box.read(".planning/ROADMAP.md"),
    /1\/1 plans complete[^]*\[x\] 01-01.*\n- \[ \] 01-02/,
  );
});

Deno.test("a blocked or halted summary finishes nothing, however far its dependents are", async () => {
  await using box = await sandbox({
    ...planningFiles({ "01-01": plan(), "01-02": plan([2], "depends_on: [01-01]") }),
    [`${PHASE}/01-02-SUMMARY.md`]: withStatus("complete"),
    ".planning/phases/02-b/02-01-PLAN.md": plan([3], "depends_on: [01-02]"),
    ".planning/phases/02-b/plans/PLAN-02-more.md": plan([4], "depends_on: [01-01]"),
  }, { git: false });
  for (const status of ["blocked", "HALTED # on purpose"]) {
    box.write({ [SUMMARY]: withStatus(status) });
    assertStringIncludes(await preview(box), "Plan 01-01, wave 1");
    assertStringIncludes(await preview(box, "2"), "Plan 02-02, wave 1, after 01-01");
  }
  assertStringIncludes(await preview(box, "2"), "Plan 02-01, wave 1, after 01-01");
});

test("a plan that was halted on purpose runs again only if the person says so", async () => {
  const plans = { "01-01": plan(), "01-02": plan([2], "depends_on: [01]"), "01-03": plan([3]) };
  await using box = await quickProject(plans, { [SUMMARY]: withStatus("halted") });
  await using run = play(box, { executor: () => commits("any.txt") });
  assertMatch((await run.sdd()).output, /01-01 says that it was halted[^]*Waiting for you/);
  assertStringIncludes((await run.answer("skip")).output, "Not complete: 01-01, 01-02");
  assertEquals(run.agents.map(({ plan }) => plan), ["01-03", "01-03", "01-03"]);
  await run.sdd();
  assertEquals((await run.answer("run")).code, 0);
});

test("a phase that the roadmap marks complete is not run without a question", async () => {
  const roadmap = sample("ROADMAP.md").replace("- [ ] **Phase 1", "- [x] **Phase 1");
  await using box = await quickProject(undefined, { ".planning/ROADMAP.md": roadmap });
  await using run = play(box);
  assertMatch((await run.answer("run")).output, /is complete, says the roadmap[^]*Waiting/);
  assertEquals([run.agents.length, (await run.answer("run")).code], [0, 0]);
});

Deno.test("an open phase's number does not lead to an archived milestone", async () => {
  const archived = ".planning/milestones/v1.0-phases/01-old";
  const shipped = "<details>\n- [x] Phase 1: Old\n</details>\n";
  await using box = await sandbox({
    ".planning/ROADMAP.md": `${shipped}### Phase 1: New\n`,
    [`${archived}/01-01-PLAN.md`]: plan(),
  }, { git: false });
  assertMatch(await preview(box), /has it open, and it is not planned yet.*v1\.0-phases\/01-old/);
  assertStringIncludes(await preview(box, archived), "Archived with v1.0");
  box.write({ ".planning/ROADMAP.md": shipped });
  assertStringIncludes(await preview(box), "Archived with v1.0");
});

Deno.test("the executor gets the plan's context, and no other task's text", async () => {
  const context = `<execution_context>@~/OTHER-RUNNER.md</execution_context>
<context>\n@src/cart.ts\n<interfaces>\n@Injectable()\nsubtotal(cents: Map<string, number>)\n</interfaces>\n</context>
<threat_model>No negative prices</threat_model>\nLoose words.\n<verification>WHOLE-PLAN</verification>\n<tasks>`;
  const files = planningFiles({ "01-01": plan([1, 2]).replace("<tasks>", context) });
  await using box = await sandbox(files, { git: false });
  const { stdout } = await box.gate(["sdd", "1", "--prompt", "01-01:1"]);
  assertMatch(
    stdout,
    /\nsrc\/cart\.ts[^]*@Injectable\(\)\nsubtotal\(cents[^]*No negative[^]*Loose/,
  );
  assert(!/t2|OTHER-RUNNER|WHOLE-PLAN/.test(stdout), stdout);
});

test("what gate writes is formatted, unless the file had a style of its own", async () => {
  await using box = await quickProject(undefined, { ".prettierrc": "{}\n" });
  box.linkPackages(["prettier"]);
  await box.sh("node_modules/.bin/prettier --write .; echo '*  odd' >> .planning/REQUIREMENTS.md");
  await box.commit();
  await using run = play(box);
  assertEquals((await run.sdd()).code, 0);
  assertEquals(await box.sh("node_modules/.bin/prettier -l . || :"), ".planning/REQUIREMENTS.md");
  assertMatch(box.read(".planning/REQUIREMENTS.md"), /\[x\] \*\*SLUG-01[^]*\* {2}odd/);
  assertEquals(await box.sh("git status --porcelain"), "");
});

test("a phase accounts for its agents over all runs, and passes their doubts on", async () => {
  const wait = '<task type="checkpoint:human-action"><action>Log in</action></task>';
  await using box = await project({ "01-01": plan([1, wait, 3]) });
  await using run = play(box, {
    executor: ({ task }) => [commits(`t${task}.txt`), {
      text: `It is written.\n\n**Doubts:** ${task === 1 ? "I guessed\nthe unit." : "None."}`,
    }],
  });
  await run.sdd();
  const { output } = await run.answer("done");
  const [, input, cost] = output.match(
    /in all: 6 agent runs, .* s, ([\d,]+) tokens in, \d+ out, \$(.+)/,
  );
  for (const { prompt } of run.agents.slice(1, 3)) {
    assertStringIncludes(prompt, "I guessed the unit.");
  }
  assert(!run.agents[3].prompt.includes("I guessed"));
  assertStringIncludes(
    box.read(SUMMARY),
    "## Doubts\n\n- Task 1, Executor: I guessed the unit.\n\n",
  );

  const entries = box.read(output.match(/transcripts: (.*)/)[1]).trim().split("\n").map(JSON.parse);
  const ends = entries.filter(({ transcript }) => transcript);
  assertEquals(ends.length, 6);
  assertStringIncludes(ends[0].lastMessage, "It is written.");
  assertStringIncludes(box.read(ends[0].transcript), "git add t1.txt");

  const [phase] = JSON.parse((await box.gate(["stats", "--json"])).stdout).phases;
  assertEquals(
    [phase.agents, phase.inputTokens.toLocaleString("en-US"), phase.cost.toFixed(2)],
    [6, input, cost],
  );
  assert(phase.cost > 0);
  assertMatch((await box.gate(["stats"])).stdout, /Plan runs.*\n +project: 01-slug-core +6 /);
});
