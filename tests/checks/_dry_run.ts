import { assertEquals } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";

async function dryRun(box, options) {
  const { code, stdout, stderr } = await box.gate(["--dry-run", "--json"], options);
  assertEquals({ code, stderr }, { code: 0, stderr: "" });
  return JSON.parse(stdout);
}

/** What bare `gate` would run, by label. A check that it would skip has its reason instead. */
export async function checksIn(box, options) {
  const { Checks } = await dryRun(box, options);
  return Object.fromEntries(Checks.map(([label, run, notes]) => [label, run || notes]));
}

/** Tests each `title: [files, checks]`: a project of these files has exactly these checks. */
export function testDetection(cases) {
  for (const [title, [files, expected]] of Object.entries(cases)) {
    Deno.test(title, async () => {
      await using box = await sandbox(files, { git: false });
      assertEquals(await checksIn(box), expected);
    });
  }
}

/** What a stop would do after these files were written. The tree is then put back. */
export async function planFor(box, files) {
  box.write(files);
  const [, rows] = Object.entries(await dryRun(box)).find(([title]) => /^At a stop/.test(title));
  await box.sh("git checkout -q . && git clean -fdq");
  const lines = rows.flat();
  const after = (verb) => lines.filter((l) => l.startsWith(verb)).map((l) => l.slice(verb.length));
  return { runs: after("runs "), skips: after("skips "), text: lines.join("\n") };
}
