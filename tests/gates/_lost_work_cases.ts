// Generated repositories and commands. Each piece of work is one line with a token of its own, so
// running the command shows what is lost, with no model of git.
import * as fc from "fast-check";
import { sandbox } from "../support/sandbox.ts";
import { fileClockTick } from "../support/waiting.ts";

const TRACKED = ["a.js", "src/b.js", "src/deep/c d.js", "docs/e.md"];
const NEW = ["new.md", "src/ñew.js", "drafts/f.txt", "docs/g.md", "theirs.js"];
const IGNORED = [".env", "src/local.db", "private/h.txt"];

const change = fc.constantFrom(...TRACKED).chain((file) =>
  fc.constantFrom(
    `work >> '${file}'`,
    `work >> '${file}'; git add '${file}'`,
    `work >> '${file}'; git add '${file}'; work >> '${file}'`,
    `work >> '${file}'; git add '${file}'; git show 'HEAD:${file}' > '${file}'`,
  )
);
const creation = fc.constantFrom(...NEW).chain((file) =>
  fc.constantFrom(`put '${file}'`, `put '${file}'`, `put '${file}'; git add '${file}'`)
);
const deed = fc.oneof(
  { weight: 4, arbitrary: change },
  { weight: 4, arbitrary: creation },
  { weight: 2, arbitrary: fc.constantFrom(...IGNORED).map((file) => `put '${file}'`) },
  { weight: 1, arbitrary: fc.constantFrom("chmod +x a.js", "git branch -f merged") },
);
/** These come first, while the tree is still clean. */
const putAway = fc.subarray([
  "work >> a.js; put stashed.txt; git stash -qu",
  "git switch -q topic 2>/dev/null || git switch -qc topic; put topic.js; git add topic.js; git commit -qm t; git switch -q main",
  "test -d ../tree || git worktree add -q --detach ../tree; work >> ../tree/a.js",
]);

const place = fc.constantFrom(
  ".",
  ".",
  "src",
  "docs",
  "a.js",
  "src/b.js",
  "'*.js'",
  "src/deep a.js",
);
const folder = fc.constantFrom(
  "src",
  "docs",
  "drafts",
  "private",
  "src/deep",
  "dist node_modules",
  "src/*",
  "../tree",
);
const revision = fc.constantFrom("", "", "HEAD", "other");
const destroyer = fc.oneof(
  revision.map((to) => `git reset --hard ${to}`),
  fc.tuple(revision, fc.constantFrom("--", ""), place).map((words) =>
    `git checkout ${words.join(" ")}`
  ),
  fc.tuple(fc.constantFrom("", "", "-SW", "--source other", "-s other -SW"), place)
    .map((words) => `git restore ${words.join(" ")}`),
  fc.constantFrom(
    "checkout -f",
    "checkout -f other",
    "checkout other",
    "switch -f other",
    "switch --discard-changes other",
    "switch other",
  )
    .map((words) => `git ${words}`),
  fc.tuple(
    fc.constantFrom("-f", "-fd", "-fd", "-fdx", "-fdX", "-nd", "-fd -e '*.md'", "-d"),
    fc.constantFrom("", "", "src", "docs"),
  )
    .map((words) => `git clean ${words.join(" ")}`),
  folder.map((name) => `rm -rf ${name}`),
  fc.constantFrom(
    "git stash drop",
    "git stash clear",
    "git branch -D topic",
    "git branch -D merged",
    "git branch -d topic",
    "git worktree remove --force ../tree",
    "git worktree remove ../tree",
  ),
  fc.constantFrom(
    "git rm -rf docs",
    "git rm -r docs",
    "cd src && git checkout .",
    "git -C src clean -fd",
    "find docs -type f -delete",
    "git diff --name-only | xargs -r -d '\\n' git checkout --",
    "git reset --hard && git clean -fd",
  ),
  fc.constantFrom("a.js", "new.md", ".env", "*.md *.js src/*.js src/*.db").map((file) =>
    `rm -f ${file} # by name`
  ),
);
const before = fc.constantFrom(
  ...Array(6).fill(""),
  "git stash; ",
  "git stash -u; ",
  "git commit --allow-empty -qam wip; ",
  "git status; ",
);

const scenario = fc.record({
  person: fc.tuple(putAway, fc.array(deed, { maxLength: 4 })),
  agent: fc.tuple(putAway, fc.array(deed, { maxLength: 3 })),
  newTurn: fc.boolean(),
  command: fc.tuple(before, destroyer).map((parts) => parts.join("")),
});

export function scenarios(seed, count) {
  return fc.sample(scenario, { seed, numRuns: count });
}

function script(who, deeds) {
  return `n=${who}$$; work() { n=\${n}x; echo "WORK-$n-"; }; put() { mkdir -p "$(dirname "$1")"; work >> "$1"; }\n` +
    `${deeds.join("\n")}\ntrue`;
}

/** Plays a scenario up to its command, and gives the sandbox and the session. */
export async function setUp({ person, agent: own, newTurn }) {
  const box = await sandbox({
    ".gitignore": ".env\n*.db\nprivate/\ndist/\n",
    "../home/.config/gate/config.jsonc": { format: { when: "never" } },
    ...Object.fromEntries(TRACKED.map((file) => [file, `// ${file}\n`])),
  });
  await box.sh(`
    git switch -qc other; echo other > theirs.js; echo other >> a.js; git rm -q docs/e.md
    git add -A; git commit -qm other; git switch -q main
    mkdir -p dist node_modules/x; echo BUILT > dist/a.js; echo BUILT > node_modules/x/a.js
    ${script("person", person[0])}`);
  const agent = box.session();
  const play = async (command) => {
    const call = { tool_name: "Bash", tool_input: { command } };
    await agent.send("PreToolUse", call);
    await box.sh(command);
    await agent.send("PostToolUse", { ...call, tool_response: {} });
    await fileClockTick(box);
  };
  if (own[0].length) {
    await agent.prompt();
    await play(script("agent", own[0]));
  }
  await box.sh(script("person", person[1]));
  await agent.prompt();
  if (own[1].length) await play(script("agent", own[1]));
  if (newTurn) {
    await agent.stop();
    await agent.prompt();
  }
  return { box, agent };
}

/** The tokens that are in a file, the index, a branch, the reflog of main or a stash. */
export async function workIn(box) {
  const found = await box.sh(`{
    grep -rah WORK- --exclude-dir=.git . ../tree; git grep -h --cached WORK-
    for stash in $(git stash list --format=%H); do git grep -h WORK- $(git rev-list $stash); done
    git grep -h WORK- $(git rev-list --branches; git rev-list -g main)
  } 2>/dev/null || true`);
  return new Set(found.match(/WORK-\w+/g));
}

/** Runs the command for real, and gives the tokens that are gone. */
export async function lostBy(box, command) {
  // `commit -a` replaces a staged version with a newer one, which is its job and no loss.
  const [, committing = "", rest] = command.match(/^(git commit.*?;)?(.*)$/s);
  await box.run(["bash", "-c", committing]);
  const before = await workIn(box);
  await box.run(["bash", "-c", rest]);
  const after = await workIn(box);
  return [...before].filter((token) => !after.has(token));
}

export function mustBeDenied(command, lost) {
  return !command.endsWith("# by name") && lost.some((token) => token.startsWith("WORK-person"));
}
