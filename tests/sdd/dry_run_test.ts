import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { readSettings } from "../../lib/sdd/planning/settings.ts";
import { exists } from "../../lib/system/files.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { PHASE, plan, planningFiles, play, project } from "./_phases.ts";

const ROADMAP = { ".planning/ROADMAP.md": "# Roadmap\n### Phase 2: A\n### Phase 3: B\n" };
const preview = (box, phase, options) => box.gate(["sdd", phase, "--dry-run"], options);
const planIds = ({ stdout }) => [...stdout.matchAll(/^Plan (\S+), wave/gm)].map(([, id]) => id);

Deno.test("a dry run lists plans and tasks from any folder, and writes nothing", async () => {
  await using box = await sandbox({ ...planningFiles(), "src/a.ts": "" });
  const { code, stdout } = await preview(box, "01", { cwd: "src" });
  assertEquals(code, 0);
  assertStringIncludes(stdout, "Phase 1: Slug Core, 2 plans to execute");
  assertStringIncludes(stdout, "| 01-02 | 3 | Put a command in front of the slug function. |");
  assertStringIncludes(stdout, "2. Limit the length\n     src/slugify.ts, src/slugify.test.ts");
  assertStringIncludes(stdout, "2. The command and its usage line (checkpoint)");
  assertEquals([await box.sh("git status --porcelain"), exists(box.state)], ["", false]);
});

testWith(["claude"], "--prompt prints what the executor is then given", async () => {
  await using box = await project();
  box.write({ "mine.txt": "uncommitted\n" });
  const { stdout } = await box.gate(["sdd", "1", "--dry-run", "--prompt", "01-01:1"]);
  await using run = play(box, { executor: () => [] });
  await run.sdd();
  assertMatch(stdout, /^Execute task 1[^]*mine\.txt/);
  assertStringIncludes(run.agents[0].prompt, stdout.trim());
});

Deno.test("a phase is found by its whole number, however that is spelled", async () => {
  const folders = {
    "phases/02-two/02-01": ["2", "02", "phase 2", "02-two", ".planning/phases/02-two/"],
    "phases/02.1-Fix/02.1-01": ["2.1", "02.1"],
    "phases/02.10-more/02.10-01": ["2.10"],
    "phases/SHOP-15-api/15-01": ["15", "SHOP-15", "SHOP-15-api"],
    "phases/phase-16/16-01": ["16", "phase-16"],
    "phases/12A-late/12A-01": ["12a"],
    "milestones/v1.10-phases/01-new/01-07": ["1"],
    "milestones/v1.9-phases/01-old/01-01": [],
  };
  const files = Object.keys(folders).map((path) => [`.planning/${path}-PLAN.md`, plan()]);
  await using box = await sandbox({ ...ROADMAP, ...Object.fromEntries(files) }, { git: false });
  for (const [path, spellings] of Object.entries(folders)) {
    for (const phase of spellings) {
      assertEquals(planIds(await preview(box, phase)), [path.split("/").pop()], phase);
    }
  }
});

Deno.test("plans run by dependency and wave, and only their own good summary ends them", async () => {
  await using box = await sandbox({
    ...planningFiles({
      "01-01": plan([1], "depends_on: [03]"),
      "01-02": plan([1], "wave: 2\ndepends_on: [elsewhere]"),
      "01-03": plan([1], "depends_on:\n  - 1-5"),
      "01-04": plan(),
      "01-05": "Finished, so never read.",
    }),
    [`${PHASE}/01-04-SUMMARY.md`]: "## Self-Check: FAILED\n",
    [`${PHASE}/01-05-SUMMARY.md`]: "Done.\n",
    [`${PHASE}/01-99-SUMMARY.md`]: "A stray one.\n",
  });
  const result = await preview(box, "1");
  assertEquals(planIds(result), ["01-03", "01-01", "01-04", "01-02"]);
  assertStringIncludes(result.stdout, 'Plan 01-02 depends on "elsewhere", which is no plan');
});

Deno.test("a finished phase names the next step", async () => {
  const files = { ".planning/phases/02-a/PLAN.md": plan(), ".planning/phases/02-a/SUMMARY.md": "" };
  await using box = await sandbox({ ...ROADMAP, ...files });
  assertMatch((await preview(box, "2")).stdout, /have summaries[^]*then plan phase 3/);
  box.write({ ".planning/phases/02.1-b/PLAN.md": plan() });
  assertStringIncludes((await preview(box, "2")).stdout, "then run: gate sdd 2.1");
});

Deno.test("what keeps a run from starting is named", async () => {
  const cycle = { "01-01": plan([1], "depends_on: [02]"), "01-02": plan([1], "depends_on: [01]") };
  const cases = [
    [{}, ["1"], "no .planning folder"],
    [{ ".planning/STATE.md": "" }, ["1"], "has no ROADMAP.md"],
    [planningFiles(), [], "Name one phase"],
    [planningFiles(), ["1.1"], "no folder in .planning/phases has that number (there: 1)"],
    [{ ...ROADMAP, ".planning/phases/02-a/02-CONTEXT.md": "" }, ["2"], "has no PLAN.md files"],
    [planningFiles(cycle), ["1", "--dry-run"], "form a cycle"],
    [planningFiles({ "01-01": plan([1], "a: [") }), ["1", "--dry-run"], "01-01-PLAN.md: its front"],
    [
      { ...planningFiles(), ".planning/config.json": { commit_docs: "no" } },
      ["1"],
      "commit_docs: ",
    ],
    [planningFiles(), ["1", "--prompt", "01-01:9"], 'has no task "01-01:9"'],
    [planningFiles(), ["1", "--timeout", "soon"], "--timeout takes a number of minutes"],
    [planningFiles(), ["1", "--agent", "cursor"], 'Unknown agent "cursor"'],
    [planningFiles(), ["1"], 'Cannot start "claude": it is not on PATH'],
  ];
  for (const [files, args, message] of cases) {
    await using box = await sandbox(files, { git: false });
    const { code, stderr } = await box.gate(["sdd", ...args], { env: { PATH: box.bin } });
    assert(code === 2 && stderr.includes(message), `${message}\n${code} ${stderr}`);
  }
});

testWith(
  ["claude"],
  "a run needs a repository at rest, and somewhere to store progress",
  async () => {
    await using box = await project();
    await using run = play(box);
    const env = { ...run.env, GATE_HOME: box.path(".planning/STATE.md/state") };
    assertStringIncludes((await run.sdd([], { env })).output, "Cannot store the run's progress");
    await box.sh("git rev-parse HEAD > .git/MERGE_HEAD");
    assertStringIncludes((await run.sdd()).output, "in the middle of a merge");
    await box.sh("rm -rf .git");
    assertStringIncludes((await run.sdd()).output, "needs a git repository with a commit");
    assertEquals(run.agents, []);
  },
);

Deno.test("the planning config picks the models and the branch", async () => {
  const roadmap = "- ✅ **v1.0 MVP** (shipped)\n- 🚧 **v1.1 Hard Parts** - Phases 5-6\n";
  await using box = await sandbox({ "ROADMAP.md": roadmap }, { git: false });
  const read = (config) => (box.write({ "config.json": config }), readSettings(box.root));
  const models = (config) => ["executor", "code-reviewer"].map(read(config).modelFor);
  assertEquals(models({ model_profile: "nonsense" }), ["sonnet", "sonnet"]);
  assertEquals(models('\uFEFF{"model_profile": "Quality", // best\r\n}'), ["opus", "opus"]);
  const model_overrides = { "maxsim-executor": "inherit", "maxsim-code-reviewer": "haiku" };
  assertEquals(models({ model_profile: "quality", model_overrides }), [undefined, "haiku"]);
  assertEquals(read({ branching_strategy: "milestone" }).branchFor({}), "maxsim/v1.1-hard-parts");
});
