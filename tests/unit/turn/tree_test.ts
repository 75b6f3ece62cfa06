import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { shellQuote } from "../../../lib/text/shell_quote.ts";
import { changesBetween, readTree } from "../../../lib/turn/tree.ts";
import { sandbox } from "../../support/sandbox.ts";

const NAMES = ["a.txt", "-dash", "two words", "line\nbreak", "naïve/'q\".js", "__proto__"];
const name = fc.constantFrom(...NAMES).map(shellQuote);
const step = fc.oneof(
  fc.tuple(name, fc.constantFrom("x", "y")).map(([file, text]) => `echo ${text} > ./${file}`),
  name.map((file) => `rm -f -- ${file}`),
  name.map((file) => `chmod +x -- ${file}`),
  name.map((file) => `git add -- ${file}`),
  name.map((file) => `git rm -q --cached -- ${file}`),
  fc.constantFrom("git commit -qm work", "git add -A; git commit -qm all", "git reset -q HEAD~"),
);

Deno.test("the changes between two trees are those on disk, whatever git was told", async () => {
  const steps = fc.array(step, { maxLength: 8, size: "max" });
  await fc.assert(
    fc.asyncProperty(steps, steps, async (first, second) => {
      await using box = await sandbox({}, { git: false });
      async function stateAfter(commands) {
        await box.sh(`set +e; git init -q; mkdir -p naïve\n${commands.join("\n")}\ntrue`);
        const files = NAMES.map((file) =>
          box.read(file) && `${box.read(file)} ${Deno.statSync(box.path(file)).mode & 0o100}`
        );
        return { files, tree: await readTree(box.root, new AbortController().signal) };
      }
      const [before, after] = [await stateAfter(first), await stateAfter(second)];
      const expected = NAMES.flatMap((path, index) => {
        const [old, now] = [before.files[index], after.files[index]];
        return old === now ? [] : `${!old ? "added" : now ? "modified" : "deleted"} ${path}`;
      });
      const changes = await changesBetween(box.root, before.tree, after.tree);
      assertEquals(changes.map(({ status, path }) => `${status} ${path}`).sort(), expected.sort());
    }),
    { seed: 2027, numRuns: 60 },
  );
});
