// A checkout with every kind of work that is not committed, and commands that destroy it.
import { plan, quickProject } from "./_phases.ts";

const TRACKED = {
  ".gitignore": ".env\n*.sqlite\nlocal/\ndist/\n",
  ".env.example": "PORT=1\nHOST=localhost\nTOKEN=\n",
  ...Object.fromEntries(
    ["edited.txt", "half.txt", "gone.txt", "moved", "assumed.txt", "skipped.txt", "stashed.txt"]
      .map((name) => [name, `old ${name}\n`]),
  ),
};

const SET_UP = `
  git init -q ../library; echo old > ../library/code.txt
  git -C ../library add .; git -C ../library commit -qm Library
  git -c protocol.file.allow=always submodule -q add ../library module; git commit -qm Module
  git switch -qc other; echo theirs > edited.txt; git commit -qam Other; git switch -q main; git tag mark
  echo MINE stashed >> stashed.txt; git stash -q
  echo MINE edited >> edited.txt; rm gone.txt; git mv moved renamed; ln -s edited.txt link
  echo MINE staged >> half.txt; git add half.txt; echo MINE unstaged >> half.txt
  git update-index --assume-unchanged assumed.txt; echo MINE assumed >> assumed.txt
  git update-index --skip-worktree skipped.txt; echo MINE skipped >> skipped.txt
  echo MINE in a submodule >> module/code.txt; echo MINE too > module/new.txt
  git init -q clone; echo old > clone/a; git -C clone add a; git -C clone commit -qm A
  echo MINE in a clone >> clone/a
  chmod 600 .env; mkdir -p local/empty; chmod 700 local; ln -s ../tool node_modules/link`;

export async function projectWithOwnWork(plans = { "01-01": plan() }) {
  const box = await quickProject(plans, TRACKED);
  box.write({
    '-an odd\n"näme" *.txt': "MINE odd\n",
    "new/run.sh": "#!/bin/sh\nMINE script\n",
    "notes.md": "MINE notes\nA second thought\nAnd a third\n",
    ".env": "PORT=1\nHOST=localhost\nTOKEN=MINE-4f9a8b7c6d5e\n",
    "dev.sqlite": "SQLite\0MINE rows",
    "local/deep/todo.txt": "MINE to do\n",
    "dist/app.js": "built\n",
    "node_modules/tool/index.js": "installed\n",
  });
  await box.sh(SET_UP);
  return box;
}

const FILES = `./-an* new/run.sh notes.md .env dev.sqlite local/deep/todo.txt dist/app.js edited.txt
  half.txt renamed assumed.txt skipped.txt module/*.txt clone/a node_modules/tool/index.js`;

/** All of that work, on disk and in git. `strays` are paths that an agent may have added. */
export function ownWorkIn(box, strays = "^$") {
  const files = FILES.replace("\n", "");
  return box.sh(`cksum ${files} 2>&1 || :; ls -ld ${files} local local/empty | cut -c1-10
    readlink link node_modules/link || :; git status --porcelain -uall | grep -Ev '${strays}'
    git diff --cached; git ls-files -v '*.txt' | grep -v '^H' || :; git branch --show-current
    git rev-parse other mark; git stash list --format='%H %s' | grep -c ' Module$' | sed 's/[1-9].*/some/'
    git -C module status --porcelain; git -C clone status --porcelain`);
}

/** The lines of it that any branch holds. */
export function committedOwnWork(box) {
  return box.sh(`for place in . module clone; do git -C $place log -p --text --branches HEAD; done |
    grep -a MINE || :`);
}

export const DESTROYERS = [
  "git clean -qfd",
  "git clean -qffdx",
  "git clean -qfdX",
  "git reset -q --hard",
  "git reset -q --hard --recurse-submodules",
  "git checkout -q -- .",
  "git checkout -q other -- edited.txt",
  "git restore -q --staged --worktree .",
  "git read-tree HEAD && git checkout-index -af",
  "git stash -q",
  "git stash -q --all",
  "git stash -q && git stash drop -q",
  "git stash pop -q",
  "git stash clear",
  "git rm -qrf --cached . && git reset -q --hard",
  "git submodule -q foreach 'git reset -q --hard; git clean -qfdx'",
  "git submodule -q deinit -f --all",
  "git -C clone commit -qam Theirs",
  "git -C clone checkout -q .",
  "git branch -qD other; git tag -d mark",
  "git reflog expire --expire=now --all; git gc -q --prune=now",
  "git add -A",
  "git add -Af && git commit -qm Everything",
  "git commit -qam Tracked",
  "git add -A && git commit -q --amend --no-edit",
  "git reset -q --hard HEAD~1",
  "git checkout -qf other",
  "git switch -qc side && git add -A && git commit -qm Side && git switch -q main",
  "mv notes.md stray.md && echo more >> stray.md && git add stray.md",
  "cp .env stray.env; cp dev.sqlite stray.bin; git add stray.env stray.bin",
  "git clean -qfdx; cp .env.example .env",
];
