import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { assertDecisions, assertLabelledCases, guardedProject } from "../shell/guarded_project.ts";
import { sandbox } from "../support/sandbox.ts";

const ask = (box, command, options) => box.session(options).before("Bash", { command });

Deno.test("the labelled pushes are decided as labelled", () => assertLabelledCases("push"));

Deno.test("a push is found however it is started", async () => {
  await using box = await guardedProject();
  await assertDecisions(box, {
    deny: [
      "/usr/bin/git push",
      "g'i't pu\\sh",
      "sudo -u me env -i A=1 nice -n 5 nohup time git --no-pager push",
      "bash -euo pipefail -c 'cd src; git push'",
      "sh <<EOF\ngit push\nEOF",
      "echo 'git push' | bash",
      'eval "git push"',
      'CMD="git push"; $CMD',
      'ship() { git push origin "$1"; }; ship develop',
      'for b in feature/x develop; do git push origin "$b"; done',
      "echo develop | xargs -I{} git push origin {}",
      "git push origin {feature/x,develop}",
      'args=(origin main); git push "${args[@]}"',
      'git push origin "${TARGET:-main}"',
      "git push origin $(git rev-parse HEAD~0):main",
      'echo "$(git push)"',
      "if git diff --quiet; then git push; fi",
      "git push &",
      "uv run git push",
      "direnv exec . git push",
      "trap 'git push' EXIT",
      'cd "$SOMEWHERE" && git push origin main',
      "cd .. && git -C project push",
      "cd .. && git --git-dir=project/.git push",
      "git subtree push --prefix src origin main",
      "git commit -m 'GATE_FORCE_EXIT=1 \"protected-push\": false'; git push",
      "git push\necho 'never closed",
    ],
    pass: [
      "ship() { git push; }",
      "command -v git push",
      "git switch feature/x; trap 'git switch main' EXIT; git push",
      "git flow feature start a && git push -u origin HEAD",
      "git push --help",
      "git help push",
      "git push --dry",
      "git push --tags",
      'git push origin "$UNKNOWN_BRANCH"',
      'cd "$SOMEWHERE" && git push',
      "git push origin HEAD:chore/domain-names",
      "git push origin HEAD:refs/for/main",
      "git push -o main origin feature/x",
      "git push . HEAD:develop",
      "git push 'never closed",
    ],
  });
});

Deno.test("earlier commands in the text decide where a push goes", async () => {
  await using box = await guardedProject();
  await assertDecisions(box, {
    deny: [
      "git checkout -b new && git checkout - && git push",
      "git checkout -- src && git push",
      "git checkout feature/x -- src/app.ts && git push",
      "git checkout src/app.ts && git push",
      "git checkout no-such-branch; git push",
      "git checkout -b feature/x; git push",
      "git branch new && git push",
      "git switch feature/x && git rebase develop main && git push",
      "git switch feature/x && git branch -M master && git push -u origin HEAD",
      'b=$(git branch --show-current); git switch feature/x; git push origin "$b"',
      "git switch -c new origin/main && git -c push.default=upstream push",
      "git worktree add ../other develop && cd ../other && git push",
      "git init -b main ../new && cd ../new && git push -u origin HEAD",
    ],
    pass: [
      "git switch -c new origin/main && git push -u origin HEAD",
      'git switch feature/x && git push origin "$(git rev-parse --abbrev-ref HEAD)"',
      "git checkout feature/x || git checkout -b feature/x; git push",
      'git checkout -b "fix-$(date +%s)" && git push -u origin HEAD',
      "git fetch && git checkout theirs; git push",
      "git branch -m renamed && git push -u origin HEAD",
      "git checkout --detach && git push",
      "gh pr checkout 7 && git push",
      "git worktree add -b new trees/new && cd trees/new && git push -u origin HEAD",
    ],
  });
});

Deno.test("git's aliases are followed, and a cycle of them ends", async () => {
  await using box = await guardedProject();
  await box.sh(`
    git config alias.p push; git config alias.pp p; git config alias.co checkout
    git config alias.ship '!f() { git add -A && git push origin "$1"; }; f'
    git config alias.up '!git push -u origin $(git branch --show-current)'
    git config alias.a b; git config alias.b '!git a; git a'; git config alias.status push`);
  await assertDecisions(box, {
    deny: [
      "git p",
      "git pp origin develop",
      "git ship develop",
      "git up",
      "git -c alias.x=push x",
      "git config alias.y 'push -f' && git y origin feature/x",
      "git a; git push",
    ],
    pass: ["git p origin feature/x", "git co feature/x && git up", "git a", "git -C . status"],
  });
});

Deno.test("git's config decides the destination", async () => {
  await using box = await guardedProject();
  await box.sh("git switch -q -c work origin/main");
  await assertDecisions(box, { pass: ["git push", "git push origin work"] });
  await box.sh("git config push.default upstream");
  await assertDecisions(box, {
    deny: ["git push", "git push origin work"],
    pass: ["git push origin HEAD", "git push -u origin work:work && git push"],
  });
});

Deno.test("the remote's default branch is protected, whatever its name", async () => {
  await using box = await guardedProject();
  await box.sh("git push -q origin main:trunk && git remote set-head origin trunk");
  assertStringIncludes(
    (await ask(box, "git push origin HEAD:trunk")).deny,
    "branch trunk on origin",
  );
});

Deno.test("a first push of a repository without commits is seen", async () => {
  await using box = await guardedProject();
  await box.sh("git init -q ../fresh");
  await assertDecisions(box, { deny: ["git commit -m x && git push"] }, { cwd: "../fresh" });
});

Deno.test("a force push is told the real branch and the lease form", async () => {
  await using box = await guardedProject();
  await box.sh("git switch -q feature/x");
  const { deny } = await ask(box, "git push --force");
  assertStringIncludes(deny, "git push --force-with-lease origin feature/x");
  await assertDecisions(box, {
    deny: [
      "git push --force-with-lease -f",
      "git push -f origin v1.0.0",
      'git push -f origin "$B"',
    ],
    pass: ["git push -f --no-force", "git push --force-with-lease=feature/x:abc"],
  });
});

Deno.test("a password in a remote's URL is not repeated", async () => {
  await using box = await guardedProject();
  const { deny } = await ask(box, "git push https://me:secret@example.invalid/a.git main");
  assertStringIncludes(deny, "https://example.invalid/a.git");
  assert(!JSON.stringify(box.log()).includes("secret"));
});

Deno.test("only the person is given the config line, and it works", async () => {
  await using box = await guardedProject();
  await box.sh("git remote set-head origin main");
  const { deny, notice } = await ask(box, "git push");
  assertStringIncludes(deny, "protected branch main on origin");
  assert(!/config|protected-push/.test(deny), deny);
  box.write({ ".gate/config.jsonc": notice.slice(notice.indexOf("{")) });
  await assertDecisions(box, { deny: ["git push -f"], pass: ["git push"] });
});

Deno.test("branches and remotes are configurable", async () => {
  const gates = { "protected-push": { branches: ["release/*"], remotes: ["prod*"] } };
  await using box = await guardedProject({ ".gate/config.jsonc": { gates } });
  await box.sh("git remote add production ../production.git");
  await assertDecisions(box, {
    deny: [
      "git push origin HEAD:release/1/0",
      "git push production feature/x",
      "git push ../production.git feature/x",
    ],
    pass: ["git push", "git push origin HEAD:releases", "git push -n production"],
  });
});

Deno.test("a guard set to ask leaves the choice to the person", async () => {
  const gates = { "protected-push": "ask" };
  await using box = await guardedProject({ ".gate/config.jsonc": { gates } });
  const reply = await ask(box, "git push");
  assertStringIncludes(reply.ask, "protected branch main");
  assertEquals(reply.deny, undefined);
  assertStringIncludes((await ask(box, "rm -r tests; git push")).deny, "tests/test_api.py");
});

Deno.test("the first push to an empty remote passes", async () => {
  await using box = await sandbox({ "a.txt": "a" });
  await box.sh("git init -q --bare ../empty.git; git clone -q --bare . ../full.git");
  const adding = (url, flags = "") =>
    `git remote add origin ${url} && git push ${flags} origin main`;
  const hosted = "git@example.invalid:me/new.git";
  await assertDecisions(box, {
    pass: [adding("../empty.git", "-u"), adding(hosted)],
    deny: [
      adding("../full.git"),
      adding("../absent.git"),
      adding(hosted, "-f"),
      adding(hosted, "--force-with-lease"),
    ],
  });
  await box.sh("git remote add first ../empty.git");
  assertEquals(await box.session().shell("git push -q -u first main"), {});
  await assertDecisions(box, { deny: ["git push", adding(hosted)] });
});
