import { assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { testWith } from "../support/tools.ts";
import { commits, plan, play, quickProject, SUMMARY } from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);
const VERIFY = '<task type="checkpoint:human-verify"><what-built>A file</what-built></task>';
const ACTION = '<task type="checkpoint:human-action"><action>Log in</action></task>';
const DECISION = `<task type="checkpoint:decision"><decision>Which store?</decision><options>
  <option id="option-a"><name>Files</name><pros>Simple</pros></option>
  <option id="option-b"><name>SQLite</name></option></options></task>`;

test("a decision reaches later tasks, and an answer counts for one question that was seen", async () => {
  await using box = await quickProject({ "01-01": plan([DECISION, 2, VERIFY]) });
  await using run = play(box);
  assertMatch((await run.answer("option-b")).output, /option-b +SQLite[^]*Waiting for you/);
  assertEquals(run.agents, []);
  assertMatch((await run.answer("Option-B")).output, /CHECKPOINT: task 3[^]*Waiting for you/);
  assertStringIncludes(run.agents[0].prompt, "Which store?: option-b (SQLite)");
  assertEquals([(await run.answer("Approved.")).code, run.agents.length], [0, 3]);
  assertMatch(box.read(SUMMARY), /key-decisions:\n.*Which store\?: option-b \(SQLite\)/);
});

test("feedback at a checkpoint is worked in and reviewed before the person is asked again", async () => {
  await using box = await quickProject({ "01-01": plan([1, VERIFY]) });
  await using run = play(box, { executor: () => commits("t1.txt") });
  await run.sdd();
  assertEquals((await run.answer("Make it longer")).code, 1);
  assertEquals(run.order().slice(3), ["executor 2", "spec 2", "code 2"]);
  assertStringIncludes(run.agents[4].prompt, "Make it longer");
  assertEquals((await run.answer("approved")).code, 0);
  assertMatch(box.read(SUMMARY), /\| 2 \| Work in the person's feedback \| PASS/);
});

test("auto_advance answers every checkpoint but an action, on the configured branch", async () => {
  const config = { workflow: { auto_advance: true }, git: { branching_strategy: "phase" } };
  const plans = { "01-01": plan([VERIFY, DECISION, ACTION]) };
  await using box = await quickProject(plans, { ".planning/config.json": config });
  await using run = play(box);
  assertMatch(
    (await run.sdd()).output,
    /approved, by[^]*option-a \(Files\), by[^]*Log in[^]*Waiting/,
  );
  assertMatch((await run.answer("later")).output, /"later" is none of the options[^]*Waiting/);
  assertEquals((await run.answer("done")).code, 0);
  assertEquals(await box.sh("git branch --show-current"), "maxsim/phase-01-slug-core");
});
