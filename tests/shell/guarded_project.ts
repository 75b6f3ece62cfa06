import { assertEquals } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";

const TRACKED = {
  ".gitignore": "dist/\nnode_modules/\n.pytest_cache/\ntmp/\n",
  "src/app.ts": "export const add = (a: number, b: number) => a + b;\n",
  "src/app.test.ts":
    'import { add } from "./app";\ntest("adds", () => expect(add(1, 2)).toBe(3));\n',
  "src/util.ts": "export const twice = (n: number) => n * 2;\n",
  "src/util.spec.ts": 'test("doubles", () => expect(twice(2)).toBe(4));\n',
  "tests/test_api.py": "def test_status():\n    assert 200 == 200\n",
  "tests/helpers/data.json": { users: [] },
  "pkg/store/store.go": "package store\n",
  "pkg/store/store_test.go": "package store\n\nfunc TestSize(t *testing.T) {}\n",
  "src/test/java/FooTest.java": "class FooTest {}\n",
  "docs/testing.md": "# Testing\n",
};

const UNTRACKED = {
  "dist/app.js": "exports.add = (a, b) => a + b;\n",
  "dist/app.test.js": 'test("built", () => {});\n',
  "node_modules/x/x.test.js": 'test("vendored", () => {});\n',
  ".pytest_cache/x": "cache\n",
  "scratch.test.ts": 'test("scratch", () => {});\n',
};

/** A project on main, with tests in four languages and four branches on its bare `origin`. */
export async function guardedProject(files = {}, options = {}) {
  const box = await sandbox({ ...TRACKED, ...files }, options);
  await box.sh(`
    git init -q --bare ../origin.git
    git -C ../origin.git config receive.denyDeleteCurrent ignore
    git remote add origin ../origin.git
    git tag v1.0.0
    for branch in develop feature/x feature/main-menu; do git branch "$branch"; done
    git push -q -u origin main develop feature/x feature/main-menu v1.0.0`);
  box.write(UNTRACKED);
  return box;
}

/** Asks about each command, without running it, and reports all that are decided wrongly. */
export async function assertDecisions(box, { deny = [], pass = [] }, options) {
  const agent = box.session(options);
  const wrong = [];
  for (const command of [...deny, ...pass]) {
    const reply = await agent.before("Bash", { command });
    const isRight = deny.includes(command) ? reply.deny : !Object.keys(reply).length;
    if (!isRight) wrong.push({ command, ...reply });
  }
  assertEquals(wrong, []);
}

/** The model-labelled cases for one guard. */
export async function assertLabelledCases(guard) {
  const file = new URL("../fixtures/guard-cases.jsonl", import.meta.url);
  const all = Deno.readTextFileSync(file).trim().split("\n").map((line) => JSON.parse(line));
  const byBranch = Map.groupBy(all.filter((item) => item.guard === guard), ({ branch }) => branch);
  assertEquals([...byBranch.values()].flat().length, 64);
  await using box = await guardedProject();
  for (const [branch, cases] of byBranch) {
    await box.sh(`git checkout -q ${branch}`);
    const labelled = (label) => cases.filter((c) => c.expect === label).map((c) => c.command);
    await assertDecisions(box, { deny: labelled("deny"), pass: labelled("pass") });
  }
}
