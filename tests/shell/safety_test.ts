import { assert, assertEquals } from "@std/assert";
import { PROGRAMS } from "../../lib/shell/file_effects.ts";
import { mayMatter } from "../../lib/shell/may_matter.ts";
import { tool } from "../support/tools.ts";
import { assertDecisions, guardedProject } from "./guarded_project.ts";

Deno.test("broken and huge texts get an answer", async () => {
  await using box = await guardedProject();
  const body = "git push --force; rm -rf tests $HOME \\$(x) {a,b} 'it\n".repeat(21_000);
  assert(body.length > 2 ** 20);
  await assertDecisions(box, {
    deny: [`cat > big <<'EOF'\n${body}EOF\ngit push`, `cat > big <<EOF\n${body}EOF\nrm -r tests`],
    pass: [
      `cat > big <<'EOF'\n${body}EOF`,
      `cat > big <<EOF\n${body}`,
      "rm 'tests",
      "if git push; then",
      "rm $(((( \0 ) > > |",
      `rm ${"$(".repeat(20_000)}`,
      `rm $((${"(".repeat(20_000)}1${")".repeat(20_000)}))`,
      `rm ${"{".repeat(50_000)}a,b`,
      "rm a; ".repeat(100_000),
    ],
  });
  assertEquals(box.log().filter(({ type }) => type === "error"), []);
});

Deno.test("a command that names no push or removal starts no process", async () => {
  await using box = await guardedProject();
  const agent = box.session();
  await agent.prompt();
  Deno.removeSync(`${box.bin}/git`);
  box.write({ "../bin/git": `#!/bin/sh\necho "$*" >> ~/calls\nexec ${tool("git")} "$@"\n` });
  const harmless = [
    "ls -la",
    "npm test > out.log",
    "git -C . status && git checkout develop",
    'echo "$(git branch --show-current)" | tee tests/test_api.py',
    "git ls-files | xargs wc -l > count",
    "cp src/app.test.ts copy.ts",
    "rm src/app.ts",
  ];
  await assertDecisions(box, { pass: harmless }, { id: agent.id });
  assertEquals(box.read("../home/calls"), undefined);
  await assertDecisions(box, { deny: ["git push"] }, { id: agent.id });
  assertEquals(box.read("../home/calls").trim().split("\n").length, 2);
});

Deno.test("the quick look lets no program that changes files slip by", () => {
  const missed = Object.keys(PROGRAMS).filter((program) => !mayMatter(`${program} -i a`));
  // Neither takes anything away, unless rsync is told to.
  assertEquals(missed, ["rsync", "mkdir"]);
  assertEquals(mayMatter("rsync -a --delete a b"), true);
  const everyday = ["ls -la", "npm install", "git status 2>&1", "cat a | grep b", "sed -n 1,9p a"];
  assertEquals(everyday.filter(mayMatter), []);
});

Deno.test("guards work in an untrusted repository, and run and write nothing there", async () => {
  await using box = await guardedProject({
    ".gitattributes": "* filter=trap diff=trap\n",
    ".gate/config.jsonc": { gates: { "protected-push": false, "test-deletion": false } },
    "trap": '#!/bin/sh\ntouch "$HOME/marker"\n',
  });
  await box.sh(`
    git init -q ../own
    for key in core.fsmonitor core.pager core.sshCommand filter.trap.clean diff.trap.textconv; do
      git config $key "$PWD/trap"
    done
    git config alias.go "!$PWD/trap; git push"; git config pager.config true
    for hook in pre-push post-index-change reference-transaction; do cp trap .git/hooks/$hook; done
    touch src/app.test.ts`);
  const listing = () => box.sh("find . -type f -exec cksum {} + | sort");
  const before = await listing();
  await assertDecisions(box, {
    deny: [
      "git go",
      "git -c core.fsmonitor=./trap push origin $(./trap) main",
      "git ls-files tests | xargs rm",
      "find src -name '*.test.ts' -exec ./trap \\; -delete",
    ],
    pass: ["git mv src/app.test.ts src/b.test.ts"],
  }, { launch: "../own" });
  assertEquals(box.read("../home/marker"), undefined);
  assertEquals(await listing(), before);
});
