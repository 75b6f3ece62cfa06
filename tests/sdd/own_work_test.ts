import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { testWith } from "../support/tools.ts";
import { commits, plan, play, project, subjects, SUMMARY } from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);
const TRACKED = { "edited.txt": "old\n", "half.txt": "old\n", "gone.txt": "old\n", "moved": "m\n" };
const ODD = '-an odd\n"näme" *.txt';

/** Gives a function that shows all of that work, in the index and on disk. */
async function startOwnWork(box) {
  box.write({ [ODD]: "MINE\n", "new/run.sh": "#!/bin/sh\nMINE\n" });
  await box.sh(`echo MINE >> edited.txt; rm gone.txt; git mv moved renamed; ln -s edited.txt link
    echo MINE >> half.txt; git add half.txt; echo MORE >> half.txt`);
  await box.initRepository("clone");
  return () =>
    box.sh(`git status --porcelain -uall; git diff; git diff --cached; cat ./-an* new/run.sh
      readlink link; test -x new/run.sh`);
}

const SWEEPS = {
  "git add -A": "echo x > t1.txt && git add -A && git commit -qm 'Everything'",
  "a plain git commit": commits("t1.txt"),
  "git reset --hard and git clean": `git reset -q --hard && git clean -qfd && ${commits("t1.txt")}`,
  "a commit of nothing else": `git add -A && git commit -qm 'Tidy up' && ${commits("t1.txt")}`,
};

for (const [name, command] of Object.entries(SWEEPS)) {
  test(`the person's uncommitted work outlasts ${name}`, async () => {
    await using box = await project(undefined, TRACKED);
    const ownWork = await startOwnWork(box);
    const before = await ownWork();
    await using run = play(box, { executor: () => command });
    const { code, output } = await run.sdd();
    assertEquals(code, 0, output);
    assertEquals(await ownWork(), before);
    assertEquals((await subjects(box)).length, 2);
    assertEquals(await box.sh("git show --name-only --format= HEAD~1"), "t1.txt");
    assert(!/MINE/.test(await box.sh("git log -p") + run.agents[1].prompt));
  });
}

test("a task that needs a file with uncommitted work does not start", async () => {
  await using box = await project();
  box.write({ "t1.txt": "MINE\n" });
  await using run = play(box);
  const { code, output } = await run.sdd();
  assertEquals([code, run.agents, box.read("t1.txt")], [1, [], "MINE\n"]);
  assertStringIncludes(output, "uncommitted work: t1.txt. Commit or stash");
});

test("a copy is kept of uncommitted work that was overwritten", async () => {
  await using box = await project();
  box.write({ "notes.txt": "MINE\n" });
  await using run = play(box, { executor: () => `echo other > notes.txt; ${commits("t1.txt")}` });
  const [, copy] = (await run.sdd()).output.match(/notes\.txt had uncommitted.*As it was: (.*)/);
  assertEquals(box.read(copy), "MINE\n");
});

test("large files, local settings and ignored plans outlast git clean -x", async () => {
  await using box = await project(undefined, { ".gitignore": ".env\n.planning\nbuilt\n" });
  await box.sh(`head -c 5000000 /dev/urandom > large; echo MINE > .env; chmod 600 .env; touch built
    mkdir many; cd many; seq 2100 | xargs touch`);
  const ownWork = () =>
    box.sh("cksum large .env many/* .planning/*/*/*PLAN.md; find .env -perm 600");
  const before = await ownWork();
  await using run = play(box, { executor: () => `git clean -qfdx && ${commits("t1.txt")}` });
  const { code, output } = await run.sdd();
  assertEquals([code, await ownWork(), box.read("built")], [0, before, undefined], output);
  assertEquals(output.match(/uncommitted work/g).length, 1, output);
  assertEquals(await box.sh(`find ${box.state}/projects -name copies`), "");
});

test("ignored files stay out of commits, unless the task is to track them", async () => {
  await using box = await project(undefined, { ".gitignore": ".env\ndata/\nt1.txt\n" });
  box.write({ ".env": "MINE\n", "data/a/b": "MINE\n", "t1.txt": "x\n" });
  await using run = play(box, {
    executor: () => "echo > .gitignore; git add -A; git commit -qm All",
  });
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(await box.sh("git show --name-only --format= HEAD~1"), ".gitignore\nt1.txt");
  assertEquals(await box.sh("git status --porcelain"), "?? .env\n?? data/");
});

test("uncommitted work is not committed under another name", async () => {
  await using box = await project();
  box.write({ "old/notes.txt": "MINE\n" });
  await using run = play(box, { executor: () => `mv old new; git add -A; ${commits("t1.txt")}` });
  assertEquals([(await run.sdd()).code, box.read("old/notes.txt")], [0, "MINE\n"]);
  assert(!/MINE/.test(await box.sh("git log -p")));
});

test("a file that the task makes git ignore is not taken for discarded", async () => {
  await using box = await project();
  box.write({ line: "MINE\n" });
  await using run = play(box, { executor: () => commits(".gitignore") });
  const { code, output } = await run.sdd();
  assertEquals([code, /uncommitted/.test(output)], [0, false], output);
});

test("no agent starts while the uncommitted work is too large to copy", async () => {
  await using box = await project();
  box.write({ "video.mov": "" });
  Deno.truncateSync(box.path("video.mov"), 2 ** 30 + 1);
  await using run = play(box);
  const { code, output } = await run.sdd();
  assertEquals([code, run.agents], [1, []]);
  assertStringIncludes(output, "over 1 GB. The largest: video.mov");
});

for (const [allow, runs] of [["Bash", false], ["Bash,verify", true]]) {
  test(`with --allow ${allow}, a plan's commands are ${runs ? "run" : "not run"}`, async () => {
    const command = "touch ../ran; git clean -qfd; false";
    const text = plan().replace("<done>", `<verify><automated>${command}</automated></verify>$&`);
    await using box = await project({ "01-01": text });
    box.write({ "mine.txt": "MINE\n" });
    await using run = play(box);
    assertStringIncludes((await run.sdd(["--dry-run"])).output, `     $ ${command}\n`);
    const { code, output } = await run.sdd(["--allow", allow]);
    assertEquals([code, box.read("mine.txt"), box.read("../ran") === ""], [0, "MINE\n", runs]);
    assertEquals(output.includes("only with --allow verify"), !runs);
    const told = runs ? `\`${command}\` failed` : `Not run by gate: \`${command}\``;
    assertStringIncludes(run.agents[1].prompt, told);
  });
}

test("the metadata commit leaves out the person's edits to the same files", async () => {
  await using box = await project();
  await box.sh(`cd .planning; echo UNSTAGED >> STATE.md; echo STAGED >> ROADMAP.md
    git add ROADMAP.md`);
  await using run = play(box);
  assertEquals((await run.sdd()).code, 0);
  const changed = (args) => box.sh(`git diff -U0 ${args} | grep '^[-+][^-+]'`);
  assertEquals([await changed(""), await changed("--cached")], ["+UNSTAGED", "+STAGED"]);
  assertMatch(await box.sh("git show HEAD:.planning/STATE.md"), /100%[^]*Resume file: None$/);
  assertStringIncludes(await box.sh("git show HEAD:.planning/ROADMAP.md"), "1/1 plans complete");
});

test("a metadata commit that a hook rejects is reported, and made by the next run", async () => {
  const hook = '#!/bin/sh\ngrep -q ^docs "$1" || exit 0\necho NO DOCS; exit 1\n';
  await using box = await project();
  box.write({ ".git/hooks/commit-msg": hook });
  await using run = play(box);
  const { code, output } = await run.sdd();
  assertEquals(code, 1);
  assertStringIncludes(output, "git commit failed: NO DOCS");
  await box.sh("rm .git/hooks/commit-msg");
  assertEquals([(await run.sdd()).code, run.agents.length], [0, 3]);
  assertEquals(await box.sh("git status --porcelain"), "");
});

const UNCOMMITTED = {
  "commit_docs is off": { ".planning/config.json": { planning: { commit_docs: false } } },
  "git ignores them": { ".gitignore": ".planning\n" },
};

for (const [reason, files] of Object.entries(UNCOMMITTED)) {
  test(`the planning files are written and not committed when ${reason}`, async () => {
    await using box = await project(undefined, files);
    await using run = play(box);
    assertEquals((await run.sdd()).code, 0);
    assertEquals(await subjects(box), ["feat(01-01): write t1.txt"]);
    assertStringIncludes(box.read(SUMMARY), "Self-Check: PASSED");
  });
}

test("plans below the repository's root run there, with the person's own permissions", async () => {
  await using box = await project();
  await box.sh("mkdir 'my app' && git mv .planning 'my app' && git commit -qm Move");
  box.write({
    "../home/.claude/settings.json": { permissions: { allow: ["Bash"] } },
    "t1.txt": "MINE",
  });
  await using run = play(box);
  const { code, output } = await run.sdd([], { cwd: "my app" });
  assertEquals(code, 0, output);
  assertStringIncludes(run.agents[1].prompt, "outside the task's list\n\nNone.");
  assertStringIncludes(box.read(`my app/${SUMMARY}`), "created:\n    - t1.txt");
  assertEquals(await box.sh("git status --porcelain"), "?? t1.txt");
});
