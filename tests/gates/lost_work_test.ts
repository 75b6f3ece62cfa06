import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { assertDecisions } from "../shell/guarded_project.ts";
import { sandbox } from "../support/sandbox.ts";
import { tool } from "../support/tools.ts";
import { fileClockTick } from "../support/waiting.ts";

const COMMITTED = {
  ".gitignore": ".env\n*.db\n*.log\n/dist\n/lib\n/data\n",
  "package.json": { main: "lib/a.js" },
  "src/a.js": "export const a = 1;\n",
  "src/b.js": "export const b = 1;\n",
  "src/build/c.js": "export const c = 1;\n",
};
const PERSONS = { "src/a.js": "export const a = 'mine';\n", "notes.md": "mine\n" };

/** A session that has begun in a project with `files` uncommitted. */
async function begin(files = PERSONS, committed = {}) {
  const box = await sandbox({ ...COMMITTED, ...committed });
  box.write(files);
  const agent = box.session();
  await agent.prompt();
  const decides = (cases) => assertDecisions(box, cases, { id: agent.id });
  return { box, agent, decides, [Symbol.asyncDispose]: () => box[Symbol.asyncDispose]() };
}

Deno.test("a denial names the files, and the narrower command does only the agent's", async () => {
  await using session = await begin();
  const { box, agent } = session;
  await agent.edit("src/b.js", "1", "2");
  await agent.write("src/new file.js", "new\n");
  const { deny } = await agent.shell("git reset --hard && git clean -fd");
  assertMatch(deny, /cannot bring back: src\/a\.js, notes\.md\./);
  for (const [, command] of deny.matchAll(/`((?:git restore|rm) .*?)`/g)) {
    assertEquals(await agent.shell(command), {});
  }
  assertEquals(await box.sh("git status --short"), "M src/a.js\n?? notes.md");
});

Deno.test("what an earlier command of the text puts in safety is not lost", async () => {
  await using session = await begin();
  await session.decides({
    pass: [
      "git stash -u && git reset --hard && git clean -fd && git stash pop",
      "git add -A && git commit -m wip && git reset --hard HEAD~1",
      "git add notes.md && git clean -fd",
      "cp -r src ../backup && rm -rf src",
      "git clone . ../scratch && cd ../scratch && git reset --hard",
      "mkdir fresh && cd fresh && git init && git clean -fdx",
      "git restore --staged . && git reset",
      "rm *.md src/a.js",
      'git checkout -- "$UNSET"',
    ],
    deny: [
      "git stash && git clean -fd",
      "git stash && git stash drop",
      "git stash && git stash pop && git checkout .",
      "git add -A && git reset --hard",
      "git add -A && git reset && git clean -f",
      "mv src old && rm -rf old",
      "git checkout -- $(git diff --name-only)",
      "rm -rf src/*",
      "for f in $(find src -type f); do rm $f; done",
      "git rm -rf .",
      "find src -type f -delete",
    ],
  });
});

Deno.test("the person's work stays theirs under the agent's edits, until it is committed", async () => {
  await using session = await begin();
  const { box, agent, decides } = session;
  await agent.edit("src/a.js", "export", "// Note\nexport");
  await agent.shell("git stash -qu && git stash pop -q");
  await agent.stop();
  await agent.prompt();
  await decides({ deny: ["git checkout src/a.js", "git clean -f"] });
  await agent.shell("git commit -qam 'Their work'");
  await agent.edit("src/a.js", "Note", "Other note");
  await decides({ pass: ["git checkout src/a.js"] });

  // They save a file in the middle of the turn, and the agent then edits it.
  await fileClockTick(box);
  box.write({ "src/b.js": "export const b = 'mine';\n" });
  await decides({ deny: ["git checkout src/b.js"] });
  await agent.edit("src/b.js", "export", "// Note\nexport");
  await decides({ deny: ["git checkout src/b.js"] });
  await agent.stop();
  await agent.prompt();
  await decides({ deny: ["git checkout src/b.js"], pass: ["git checkout src/a.js"] });
  await assertDecisions(box, { deny: ["git checkout src/a.js"] });
});

Deno.test("what the agent moved, unpacked or had formatted is its own", async () => {
  await using session = await begin({}, {
    ".gate/config.jsonc": {
      format: { when: "stop", use: { "**/*.js": { run: ["sed", "s/  */ /g"] } } },
    },
  });
  const { box, agent, decides } = session;
  await agent.shell(
    "git mv src/a.js src/moved.js; mv src/build/c.js c.js; mkdir unpacked; git archive HEAD src | tar xC unpacked",
  );
  await agent.edit("src/b.js", "= 1", "=   2");
  await agent.stop();
  assertEquals(box.read("src/b.js"), "export const b = 2;\n");
  await agent.prompt();
  await decides({ pass: ["git reset --hard", "rm -rf unpacked", "git clean -fd"] });
});

Deno.test("installs and build output may go unsaved, and other ignored files may not", async () => {
  const built = ["dist/a.js", "node_modules/x/a.js", "src/__pycache__/a.pyc", "out/untracked.js"];
  await using session = await begin(
    Object.fromEntries([...built, "lib/a.js", "debug.log"].map((name) => [name, name])),
  );
  const { box, agent, decides } = session;
  await box.sh(`rm -r ${box.state}/copies`);
  await decides({ pass: ["git clean -fdx", "rm -rf dist lib node_modules out", "rm dist/a.js"] });
  assertEquals(
    await box.sh(`cat ${box.state}/copies/* | grep -cE 'dist/|node_modules|pyc|out/' || true`),
    "0",
  );

  box.write({ ".env": "A=1", "data/customers.csv": "1", "src/build/new.js": "mine" });
  await agent.write(".env", "A=2");
  await agent.shell("echo 1 > scratch.db");
  await decides({
    deny: ["git clean -fX", "rm -rf data", "rm data/*", "rm -r src/build"],
    pass: ["git clean -fX scratch.db", "rm -rf dist"],
  });
});

Deno.test("git's data, the project and the home folder are not to be removed", async () => {
  await using session = await begin({});
  const { box, agent, decides } = session;
  await box.sh(
    "git clone -q . ../pushed; git clone -q . ../ahead; git -C ../ahead commit -q --allow-empty -m x",
  );
  await agent.shell("git clone -q . ../own; git -C ../own commit -q --allow-empty -m x");
  await decides({
    deny: [
      "rm -rf .git",
      "rm -rf .git/*",
      "rm -rf ../project",
      "cd src && rm -rf ..",
      "rm -rf ~",
      "rm -rf ../ahead",
      "rm -rf ../ahead/.git",
    ],
    pass: [
      "rm -f .git/index.lock",
      "rm -rf .git/rebase-merge",
      "rm -rf ../pushed ../own",
      "rm -rf ../own/.git",
      "rm .",
    ],
  });
});

Deno.test("a branch may go once its changes are elsewhere, however they got there", async () => {
  await using session = await begin({});
  const { box, decides } = session;
  await box.sh(`
    for name in squashed picked pushed lost; do
      git switch -qc $name main
      for n in 1 2; do echo $n > $name$n; git add -A; git commit -qm $name; done
    done
    git switch -q main; echo later > later; git add -A; git commit -qm later
    git merge -q --squash squashed; git commit -qm squash; git cherry-pick picked~1 picked
    git clone -q --bare . ../origin.git; git remote add origin ../origin.git
    git fetch -q origin pushed; git push -q origin $(git commit-tree -p main -m pr main~4^{tree}):refs/pull/1/head
    git fetch -q origin pull/1/head:review`);
  await decides({
    pass: [
      "git branch -D squashed picked pushed review absent",
      "git merge lost && git branch -D lost",
      "git branch --merged | grep -v main | xargs git branch -D",
    ],
    deny: [
      "git branch -D lost",
      "git branch | grep -v main | xargs git branch -D",
      "git push origin -d pushed && git branch -D pushed",
    ],
  });
});

Deno.test("a stash is the agent's only if all in it is", async () => {
  await using session = await begin();
  const { agent, decides } = session;
  await agent.shell("git stash -qu");
  await agent.stop();
  await agent.prompt();
  await agent.edit("src/b.js", "1", "2");
  await agent.shell("git stash -q");
  await decides({
    deny: ["git stash clear", "git stash drop stash@{1}"],
    pass: ["git stash drop"],
  });
  await agent.shell("git stash apply --no-such-flag 1");
  await decides({ deny: ["git stash drop 1"] });
  await agent.shell("git stash apply -q 1");
  await agent.edit("src/b.js", "1", "3");
  await decides({ pass: ["git checkout src/b.js"] });
  await decides({ deny: ["git checkout src/a.js"], pass: ["git stash drop 1"] });
});

Deno.test("what is too large to save is denied, and named if the person lets it go", async () => {
  await using session = await begin({});
  const { box, agent } = session;
  await agent.shell(
    "mkdir big; echo small > big/small; dd if=/dev/null of=big/large bs=1048576 seek=300",
  );
  assertMatch((await agent.shell("rm big/large")).deny, /more than gate can save.*big\/large/);
  assert((await agent.shell("rm -r big")).deny);
  await box.gate(["allow"]);
  assertStringIncludes(
    (await agent.shell("rm -r big")).notice,
    "without a saved copy of big/large",
  );
  await box.gate(["restore", "last"]);
  assertEquals(box.read("big/small"), "small\n");
});

Deno.test("work that a script destroys is named at the stop, and last brings back only that", async () => {
  await using session = await begin({ ...PERSONS, "src/b.js": "export const b = 'mine';\n" }, {
    "tidy.sh": "git checkout -q src; git clean -qf notes.md",
  });
  const { box, agent } = session;
  await agent.shell("sh tidy.sh");
  await agent.edit("src/b.js", "export", "// Note\nexport");
  await agent.write("own.js", "own\n");
  const { notice } = await agent.stop();
  assertMatch(
    notice,
    /notes\.md, src\/a\.js, src\/b\.js vanished.*`sh tidy\.sh`.*gate restore last/,
  );
  await agent.prompt();
  await agent.write("own.js", "later\n");
  await box.gate(["restore", "last"]);
  assertEquals(["notes.md", "src/a.js", "own.js"].map((name) => box.read(name)), [
    "mine\n",
    PERSONS["src/a.js"],
    "later\n",
  ]);
});

Deno.test("work that was committed, stashed, moved, edited or removed by name has not vanished", async () => {
  const turns = [
    "git switch -qc wip; git add -A; git commit -qm wip; git switch -q main",
    "git stash -qu",
    "mv notes.md src/notes.md",
    "rm notes.md; sed -i.bak s/mine/other/ src/a.js",
    "for f in src/*.js; do tr \"'\" '\"' < $f > tmp; mv tmp $f; done",
  ];
  for (const command of turns) {
    await using session = await begin();
    assertEquals(await session.agent.shell(command), {});
    assert(!(await session.agent.stop()).notice?.includes("vanished"), command);
  }
});

Deno.test("in an untrusted repository no filter runs, and harmless git commands start no process", async () => {
  await using session = await begin(PERSONS, { ".gitattributes": "* filter=trap\n" });
  const { box } = session;
  await box.sh(
    `git config filter.trap.clean 'touch ~/marker; cat'; touch -t 203001010000 src/b.js; git init -q ../own`,
  );
  const deny = ["git reset --hard", "rm -r src", "git diff --name-only | xargs git restore"];
  await assertDecisions(box, { deny }, { launch: "../own" });
  assertEquals(box.read("../home/marker"), undefined);

  Deno.removeSync(`${box.bin}/git`);
  box.write({ "../bin/git": `#!/bin/sh\ntouch ~/calls\nexec ${tool("git")} "$@"\n` });
  const pass = [
    "git checkout -b x",
    "git switch main",
    "git reset HEAD~1",
    "git add -A && git commit -m x",
    "git stash list",
    "git branch -d x",
    "rm -rf node_modules",
    "rm notes.md",
    "git clean -n",
  ];
  await session.decides({ pass });
  assertEquals(box.read("../home/calls"), undefined);
});

Deno.test("an install that git does not ignore is not saved at a prompt, nor missed", async () => {
  await using session = await begin({ ...PERSONS, ".venv/lib/a.py": "installed" }, {
    "tidy.sh": "rm -r .venv",
  });
  const { box, agent } = session;
  assert(!(await box.gate(["restore"])).stdout.includes(".venv"));
  await agent.shell("sh tidy.sh");
  assert(!(await agent.stop()).notice?.includes("vanished"));
});

Deno.test("a loss by names that cannot be known is saved, and told once, even after an interruption", async () => {
  await using session = await begin();
  const { box, agent } = session;
  assertEquals(await agent.shell("git status -suno | cut -c4- | xargs git checkout -q --"), {});
  await agent.prompt();
  assertStringIncludes((await agent.stop()).notice, "src/a.js vanished");
  assertEquals((await agent.stop()).notice, undefined);
  await box.gate(["restore", "last"]);
  assertEquals(box.read("src/a.js"), PERSONS["src/a.js"]);
});

Deno.test("a file that is removed by name is saved unless it is committed", async () => {
  await using session = await begin({});
  const { box, agent } = session;
  await agent.shell("echo new > new.md; git add new.md");
  await agent.shell("rm new.md src/b.js");
  assertMatch((await box.gate(["restore"])).stdout, /before rm new.md src.b.js +new.md\n/);
});

Deno.test("work in a submodule counts for the commands that reach into it", async () => {
  await using session = await begin({});
  const { box, decides } = session;
  await box.sh(
    `git clone -q . ../part; git -c protocol.file.allow=always submodule add -q ../part libs/part
    git commit -qm part`,
  );
  const reaching = [
    "git reset --hard --recurse-submodules",
    "git submodule update --force",
    "git submodule foreach --recursive git reset --hard",
    "git submodule deinit -f libs/part",
    "git -C libs/part checkout .",
    "rm -rf libs",
  ];
  await decides({ pass: [...reaching, "git checkout --orphan site && git rm -rf ."] });
  box.write({ "libs/part/src/a.js": "mine\n" });
  await decides({
    deny: reaching,
    pass: ["git reset --hard", "git submodule update", "git submodule foreach git status"],
  });
});

Deno.test("the person's work in another worktree stays theirs under the agent's edits", async () => {
  await using session = await begin({});
  const { box, agent, decides } = session;
  await box.sh(
    "for name in one two; do git worktree add -q ../$name; echo mine >> ../$name/src/a.js; done",
  );
  await agent.edit("../one/src/a.js", "export", "// Note\nexport");
  await agent.shell("echo more >> ../two/src/a.js; echo own >> ../two/src/b.js");
  await decides({
    deny: ["git -C ../one checkout .", "git worktree remove -f ../two"],
    pass: ["git -C ../two checkout src/b.js"],
  });
});

Deno.test("work is saved where a commit that a hook refuses would leave it to a reset", async () => {
  await using session = await begin({});
  const { box, agent } = session;
  box.write({ ".git/hooks/pre-commit": "#!/bin/sh\nexit 1\n" });
  await agent.write("src/a.js", "own\n");
  await agent.shell("git commit -qam wip; git reset -q --hard");
  await box.gate(["restore", "last"]);
  assertEquals(box.read("src/a.js"), "own\n");
});
