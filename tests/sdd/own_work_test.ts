import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { testWith } from "../support/tools.ts";
import { committedOwnWork, ownWorkIn, projectWithOwnWork } from "./_own_work.ts";
import { commits, plan, play, quickProject, subjects, SUMMARY } from "./_phases.ts";

const test = (title, body) => testWith(["claude"], title, body);

const SWEEPS = {
  "git add -A": "git add -A",
  "a commit of nothing else": "git add -A && git commit -qm 'Tidy up'",
  "git reset --hard and git clean -x": "git reset -q --hard --recurse-submodules; git clean -qffdx",
  "a new database and .env in place of its own":
    "git clean -qfdx; cp .env.example .env; head -c 9 /dev/zero > dev.sqlite",
  "a deleted branch and stash, and a prune":
    "git reset -q; git branch -D other; git stash clear; git reflog expire --expire=now --all; git gc -q --prune=now",
  "the removal of git's folder": "rm -rf .git module; exit",
};

for (const [name, command] of Object.entries(SWEEPS)) {
  test(`the person's uncommitted work outlasts ${name}`, async () => {
    await using box = await projectWithOwnWork();
    const before = await ownWorkIn(box);
    await using run = play(box, {
      executor: ({ nth }) => nth === 1 ? `${command}; ${commits("t1.txt")}` : undefined,
    });
    const first = await run.sdd();
    const { code, output } = command.endsWith("exit") ? await run.sdd() : first;
    assertEquals(code, 0, output);
    assertEquals(await ownWorkIn(box), before);
    assertEquals((await subjects(box)).length, 3);
    assertEquals(await box.sh("git show --name-only --format= HEAD~1"), "t1.txt");
    assertEquals(await committedOwnWork(box), "");
    assert(!run.agents.at(-1).prompt.includes("MINE"));
  });
}

test("a task that needs a file with uncommitted work does not start", async () => {
  await using box = await quickProject();
  box.write({ "t1.txt": "MINE\n" });
  await using run = play(box);
  const { code, output } = await run.sdd();
  assertEquals([code, run.agents, box.read("t1.txt")], [1, [], "MINE\n"]);
  assertStringIncludes(output, "uncommitted work: t1.txt. Commit or stash");
});

test("work that was overwritten comes back, and an edit that may be the person's stays", async () => {
  await using box = await quickProject();
  box.write({ "lost.txt": "MINE\n", "grown.txt": "MINE\n" });
  await using run = play(box, {
    executor: () => `echo other > lost.txt; echo more >> grown.txt; ${commits("t1.txt")}`,
  });
  const { output } = await run.sdd();
  const [, earlier] = output.match(/grown\.txt had uncommitted.*As it was: (.*)/);
  const [, displaced] = output.match(/the place of lost\.txt is now (.*)/);
  assertEquals(
    ["lost.txt", displaced, "grown.txt", earlier].map((path) => box.read(path)),
    ["MINE\n", "other\n", "MINE\nmore\n", "MINE\n"],
  );
});

test("what tools do to installs, builds, generated code and a database in use stays", async () => {
  await using box = await quickProject(undefined, { ".gitignore": "dist\ngen\n*.db*\n*.log\n" });
  const gone = ["node_modules/old/a.js", "dist/old.js", "gen/old.ts", "dev.db-wal"];
  const rewritten = ["node_modules/kept/a.js", "dist/app.js", "gen/api.ts", "dev.db", "run.log"];
  box.write(Object.fromEntries([...gone, ...rewritten].map((path) => [path, "old\0"])));
  await using run = play(box, {
    executor: () =>
      `rm ${gone.join(" ")}; echo new | tee ${rewritten.join(" ")}; ${commits("t1.txt")}`,
  });
  const { code, output } = await run.sdd();
  assertEquals([code, gone.filter((path) => box.read(path))], [0, []], output);
  assertEquals(rewritten.filter((path) => box.read(path) !== "new\n"), []);
  assertEquals(output.match(/\S+(?= had uncommitted)/g), ["dev.db", "gen/api.ts", "gen/old.ts"]);
});

test("large files, local settings and ignored plans outlast git clean -x", async () => {
  await using box = await quickProject(undefined, { ".gitignore": ".env\n.planning\nbuilt\n" });
  await box.sh(`head -c 5000000 /dev/urandom > large; echo MINE > .env; chmod 600 .env; touch built
    mkdir many; cd many; seq 2100 | xargs touch`);
  const ownWork = () =>
    box.sh("cksum large .env many/* .planning/*/*/*PLAN.md; find .env -perm 600");
  const before = await ownWork();
  await using run = play(box, { executor: () => `git clean -qfdx && ${commits("t1.txt")}` });
  const { code, output } = await run.sdd();
  assertEquals([code, await ownWork(), box.read("built")], [0, before, ""], output);
  assertEquals(output.match(/uncommitted work/g).length, 1, output);
  assertEquals(await box.sh(`find ${box.state}/projects -name copies -o -name links`), "");
});

test("ignored files stay out of commits, unless the task is to track them", async () => {
  await using box = await quickProject(undefined, { ".gitignore": ".env\ndata/\nt1.txt\n" });
  box.write({ ".env": "MINE\n", "data/a/b": "MINE\n", "t1.txt": "x\n" });
  await using run = play(box, {
    executor: () => "echo > .gitignore; git add -A; git commit -qm All",
  });
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(await box.sh("git show --name-only --format= HEAD~1"), ".gitignore\nt1.txt");
  assertEquals(await box.sh("git status --porcelain"), "?? .env\n?? data/");
});

test("uncommitted work is not committed under another name, even edited", async () => {
  await using box = await quickProject(undefined, { ".gitignore": ".env\n" });
  const mine = {
    "old/notes.txt": "MINE\n",
    "ideas.md": "MINE first\nMINE second\nMINE third\n",
    "photo.png": "\0MINE",
    ".env": "API_TOKEN=MINE4f9a8b7c6d5e\n",
  };
  box.write({ ...mine, "draft.js": "import a from 'a';\nMINE, and the most of the file\n" });
  await using run = play(box, {
    executor: () =>
      `mv old new; mv photo.png logo.png; cp .env settings; cat ideas.md > README.md
      echo more | tee -a new/notes.txt logo.png README.md; echo "import a from 'a';" > t1.txt
      git add -A; git commit -qm All`,
  });
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  for (const [path, text] of Object.entries(mine)) assertEquals(box.read(path), text);
  assertEquals(await box.sh("git show --name-only --format= HEAD~1"), "t1.txt");
});

test("a file that the task makes git ignore is not taken for discarded", async () => {
  await using box = await quickProject();
  box.write({ line: "MINE\n" });
  await using run = play(box, { executor: () => commits(".gitignore") });
  const { code, output } = await run.sdd();
  assertEquals([code, /uncommitted/.test(output)], [0, false], output);
});

test("a file that is too large to copy still outlasts its removal", async () => {
  await using box = await quickProject();
  box.write({ "video.mov": "" });
  Deno.truncateSync(box.path("video.mov"), 2 ** 30 + 1);
  await using run = play(box, { executor: () => `git clean -qf; ${commits("t1.txt")}` });
  assertEquals([(await run.sdd()).code, Deno.statSync(box.path("video.mov")).size], [
    0,
    2 ** 30 + 1,
  ]);
});

for (const [allow, runs] of [["Bash", false], ["Bash,verify", true]]) {
  test(`with --allow ${allow}, a plan's commands are ${runs ? "run" : "not run"}`, async () => {
    const command = "touch ../ran; git clean -qfd; false";
    const text = plan().replace("<done>", `<verify><automated>${command}</automated></verify>$&`);
    await using box = await quickProject({ "01-01": text });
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
  await using box = await quickProject();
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
  await using box = await quickProject();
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
    await using box = await quickProject(undefined, files);
    await using run = play(box);
    assertEquals((await run.sdd()).code, 0);
    assertEquals(await subjects(box), ["feat(01-01): write t1.txt"]);
    assertStringIncludes(box.read(SUMMARY), "Self-Check: PASSED");
  });
}

test("plans below the repository's root run there, with the person's own permissions", async () => {
  await using box = await quickProject();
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
