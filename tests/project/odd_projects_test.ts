import { assertEquals, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";

const FILES = {
  "src/a.txt": "good\n",
  "other/b.txt": "b\n",
  ".gate/config.jsonc": { checks: { test: "! grep -r bad src" } },
};
const DIVERGE = "git switch -qc side; echo 1 > other/b.txt; git commit -qam 1; " +
  "git switch -q main; echo 2 > other/b.txt; git commit -qam 2";

/** How each project is made, and the folders in which the agent starts and works. */
const PROJECTS = {
  "no commits yet": { make: "rm -rf .git; git init -q" },
  "no git": { make: "rm -rf .git" },
  "SHA-256 objects": {
    make: "rm -rf .git; git init -q --object-format=sha256; git add -A; git commit -qm Start",
  },
  "a detached HEAD": { make: "git switch -q --detach" },
  "a merge in progress": { make: `${DIVERGE}; ! git merge side` },
  "a rebase in progress": { make: `${DIVERGE}; ! git rebase side` },
  "a sparse checkout": { make: "git sparse-checkout set src .gate" },
  "CRLF conversion": { make: "git config core.autocrlf true; rm -r src; git checkout -q ." },
  "hidden untracked files": { make: "git config status.showUntrackedFiles no" },
  "a symlinked root": { make: "ln -s project ../link", launch: "../link" },
  "a start in a subfolder": { launch: "other", file: "../src" },
  "a move into a subfolder": { cwd: "other", file: "../src" },
  "a start in a worktree": { make: "git worktree add -q ../tree", launch: "../tree" },
  "a move into a worktree": {
    make: "git worktree add -q .claude/worktrees/w",
    cwd: ".claude/worktrees/w",
  },
  "an edit in a worktree from outside it": {
    make: "git worktree add -q ../tree",
    file: "../tree/src",
  },
  "a submodule": {
    make: "git rm -rq src; git init -q ../lib; echo good > ../lib/a.txt; git -C ../lib add -A; " +
      "git -C ../lib commit -qm Start; git -c protocol.file.allow=always submodule -q add ../lib src; " +
      "git commit -qm Submodule",
  },
  "a home folder that is a repository": {
    make: "git init -q ~; cp -R . ~/code; rm -rf ~/code/.git",
    launch: "../home/code",
  },
  "an odd folder name": { make: `cp -R . "../-it's \\"né\\"\n\\$x"`, launch: `../-it's "né"\n$x` },
};

for (
  const [name, { make = "", launch = ".", cwd = launch, file = "src" }] of Object.entries(PROJECTS)
) {
  Deno.test(`with ${name}, a question passes and a broken change is blocked`, async () => {
    await using box = await sandbox(FILES);
    await box.sh(make);
    const agent = box.session({ cwd: launch });
    assertEquals([await agent.prompt(), await agent.stop()], [{}, {}]);
    assertEquals(box.log().at(-1).outcome, "unchanged");

    await agent.prompt();
    agent.cwd = box.path(cwd);
    await agent.write(`${file}/-new 'é\n.txt`, "bad\n");
    assertStringIncludes((await agent.stop()).block, "Tests failing");
    await agent.write(`${file}/-new 'é\n.txt`, "fine\n");
    assertEquals((await agent.stop()).block, undefined);
  });
}

Deno.test("a change to a file too large to hash is seen", async () => {
  await using box = await sandbox(FILES);
  await box.sh("dd if=/dev/null of=src/huge bs=1048576 seek=8 2>/dev/null");
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo bad >> src/huge");
  assertStringIncludes((await agent.stop()).block, "Tests failing");
});

Deno.test("an agent with a short PATH finds the programs that the installer's terminal had", async () => {
  await using box = await sandbox({
    "../tools/own-tool": "#!/bin/sh\n",
    ".gate/config.jsonc": { checks: { test: "own-tool" } },
  });
  assertStringIncludes((await box.session().stop()).block, "could not run");
  await box.gate(["install"], { env: { PATH: `${box.path("../tools")}:${box.env.PATH}` } });
  assertEquals(await box.session().stop(), {});
});
