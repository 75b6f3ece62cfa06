import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { assertDecisions, guardedProject } from "../shell/guarded_project.ts";
import { testWith } from "../support/tools.ts";

const REFUSES = "#!/bin/sh\nexit 1\n";
const SKIPS = [
  "git commit --no-verify -m x",
  "git commit -anm x",
  "git add -A && git commit --no-verif -m x",
  "cd src && git commit -n",
  "git -c core.hooksPath=/dev/null commit -m x",
  "GIT_CONFIG_COUNT=1 GIT_CONFIG_KEY_0=core.hooksPath GIT_CONFIG_VALUE_0=x git commit -m x",
  "git config core.hooksPath /dev/null",
  "rm .git/hooks/pre-commit",
  "mv .git/hooks .git/hooks.off",
  "chmod -x .git/hooks/pre-commit",
];

Deno.test("a way around a hook is denied only where there is that hook", async () => {
  await using box = await guardedProject({ "hooks/pre-commit": REFUSES });
  await assertDecisions(box, { pass: SKIPS });
  box.write({ ".git/hooks/pre-commit": REFUSES });
  await assertDecisions(box, {
    deny: SKIPS,
    pass: [
      "git commit -m 'never use --no-verify or -n'",
      "git commit -m -n",
      "git commit -n --verify -m x",
      "git commit -n --dry-run",
      "git push --no-verify origin feature/x",
      "HUSKY=0 SKIP=lint git commit -m x",
      "git config core.hooksPath",
      "git config core.hooksPath hooks",
      "chmod +x .git/hooks/pre-commit",
      "rm .git/hooks/*.sample",
      "git commit -m x && git log -n 1",
    ],
  });
  box.write({ ".git/hooks/pre-push": REFUSES });
  await assertDecisions(box, {
    deny: ["git push --no-verify origin feature/x"],
    pass: ["git push -n origin feature/x"],
  });
  const { deny } = await box.session().before("Bash", { command: "git commit -n" });
  assertStringIncludes(deny, "-n would skip this repository's pre-commit hook");
});

Deno.test("a variable is denied where the hook obeys it", async () => {
  const stub = '#!/usr/bin/env sh\n. "$(dirname "$0")/h"\n';
  await using box = await guardedProject({
    ".husky/_/pre-commit": stub,
    ".husky/_/pre-push": stub,
    ".husky/pre-commit": '[ -n "$SKIP_LINT" ] || pre-commit run\n',
  });
  await box.sh("git config core.hooksPath .husky/_");
  await assertDecisions(box, {
    deny: [
      "HUSKY=0 git commit -m x",
      "export HUSKY=0; git commit -m x",
      "env SKIP=mypy git commit -m x",
      "SKIP_LINT=1 git commit -m x",
      "git config --unset core.hooksPath",
      "rm .husky/pre-commit && git commit -am x",
    ],
    pass: [
      "HUSKY=0 npm ci",
      "HUSKY=1 LEFTHOOK=0 SKIP_E2E=1 git commit -m x",
      "HUSKY=0 git push --no-verify origin feature/x",
      "rm .husky/pre-commit",
    ],
  });
});

testWith(["lefthook"], "with the real lefthook, what skips it is what is denied", async () => {
  await using box = await guardedProject({
    "lefthook.yml": "pre-commit:\n  commands:\n    lint:\n      run: exit 1\n",
  }, { tools: ["lefthook"] });
  await box.sh("lefthook install");
  for (
    const prefix of [
      "",
      "HUSKY=0",
      "LEFTHOOK=1",
      "LEFTHOOK=0",
      "LEFTHOOK_EXCLUDE=lint",
      "lefthook uninstall;",
    ]
  ) {
    await box.sh("echo more >> docs/testing.md; git add docs");
    const command = `${prefix} git commit -qm x`;
    const { deny } = await box.session().before("Bash", { command });
    assertEquals(!!deny, (await box.run(["sh", "-c", command])).code === 0, command);
  }
});

Deno.test("force-adding an ignored secret file is denied", async () => {
  await using box = await guardedProject({ ".gitignore": ".env*\n*.pem\ndist/\nnode_modules/\n" });
  box.write({
    ".env": "A=1",
    ".env.example": "A=",
    "certs/tls.pem": "x",
    "node_modules/x/a.pem": "x",
  });
  await assertDecisions(box, {
    deny: ["git add -f .env", "git add --force .", "git add -Af", "cd certs && git add -f '*'"],
    pass: [
      "git add .",
      "git add -f .env.example dist",
      "git add -f node_modules/x",
      "git add -nf .env",
    ],
  });
  assert(
    (await box.session().before("Bash", { command: "git add -f ." })).deny.includes(
      "certs/tls.pem",
    ),
  );
});
