import { assert, assertEquals, assertThrows } from "@std/assert";
import * as fc from "fast-check";
import { parsePlan } from "../../../lib/sdd/planning/parse_plan.ts";
import { listedIn, pathsIn } from "../../../lib/sdd/planning/task_files.ts";
import { UserError } from "../../../lib/system/user_error.ts";
import { plan, sample } from "../../sdd/_phases.ts";

const SEEDED = { seed: 7, numRuns: 300 };
const SAMPLE = sample("phases/01-slug-core/01-01-PLAN.md");
const names = (text) => parsePlan(text).tasks.map(({ name }) => name);
const pieces = (...all) => fc.array(fc.constantFrom(...all)).map((list) => list.join(""));

Deno.test("a plan gives its front matter, objective and tasks, with any line ending", () => {
  const { tasks, context, ...rest } = parsePlan(SAMPLE);
  assertEquals(context.map(({ tag }) => tag), ["objective", "context"]);
  assertEquals(rest, {
    objective: "Write the slug function.",
    wave: 1,
    dependsOn: [],
    requirements: ["SLUG-01", "SLUG-02"],
  });
  const { name, files, testFirst, commands, sections } = tasks[1];
  assertEquals([name, testFirst], ["Limit the length", true]);
  assertEquals(files, ["src/slugify.ts", "src/slugify.test.ts"]);
  assertEquals(commands, ["deno check src/slugify.ts && deno test src/slugify.test.ts"]);
  assert(sections[0].text.includes("Partial<{ max: number }>.\nKeep whole words"));
  assertEquals(parsePlan(SAMPLE.replaceAll("\n", "\r\n")), parsePlan(SAMPLE));
});

Deno.test("ids in front matter keep their digits", () => {
  assertEquals(parsePlan(plan([1], "depends_on: [01, 2.10, '03']")).dependsOn, [
    "01",
    "2.10",
    "03",
  ]);
});

Deno.test("a test-first plan's feature is its one task", () => {
  const feature = "<feature><name>Sum</name><behavior>1 + 2</behavior></feature>";
  const [task] = parsePlan(`---\nfiles-modified: [a.ts]\n---\n${feature}`).tasks;
  assertEquals([task.name, task.testFirst, task.files], ["Sum", true, ["a.ts"]]);
});

Deno.test("tasks that are only mentioned, quoted or commented out are not run", () => {
  const quoting = "<task><name>Real</name><action>Parse `</task>` and a <task> tag, as in\n" +
    "<task>\n<name>Example</name>\n</task>\n</action></task>";
  const context = "<context>\n<task><name>Quoted</name></task>\n</context>\n";
  assertEquals(names(plan([quoting, "<!--\n<task></task>\n-->", 2]) + context), [
    "Real",
    "Write t2",
  ]);
});

Deno.test("a verification is a command only where the plan means one", () => {
  const automated = ["MISSING — a later task adds it", "a &amp;&amp; b", "grep '&amp;' x && c"]
    .map((text) => `<automated>${text}</automated>`).join("");
  const [task] = parsePlan(plan([`<task><verify>${automated}</verify></task>`])).tasks;
  assertEquals(task.commands, ["a && b", "grep '&amp;' x && c"]);
});

Deno.test("a plan that would lose a task or its front matter is an error", () => {
  assertThrows(() => parsePlan(plan(["<task>", 2])), UserError, "<task> on line 6 is never closed");
  assertThrows(() => parsePlan(plan(["<tsak>\n</task>", 2])), UserError, "line 7 closes nothing");
  assertThrows(() => parsePlan(plan([1], "wave: [1")), UserError, "not valid YAML");
  assertThrows(() => parsePlan("---\nwave: 1\n<task></task>"), UserError, "never ends");
  assertThrows(() => parsePlan("## Task 1\n"), UserError, "no <task>");
});

Deno.test("a list of files is read without its remarks, and matched as written", () => {
  const list = "- `a b.ts` (new, small)\n- app/(auth)/[id].tsx — the page\nsrc/*.{js,ts}, docs/";
  assertEquals(pathsIn(list), ["a b.ts", "app/(auth)/[id].tsx", "src/*.{js,ts}", "docs/"]);
  assertEquals(["(none — only a check)", "n/a — later", "None"].flatMap(pathsIn), []);
  const isListed = listedIn(pathsIn(list), "/repo", "/repo/web");
  const yes = ["web/a b.ts", "web/app/(auth)/[id].tsx", "web/src/x.ts", "web/docs/a/b.md"];
  assertEquals([...yes, "a b.ts", "web/app/auth/i.tsx", "web/docs2/a"].filter(isListed), yes);
});

Deno.test("whatever code an action holds, each task comes back with its text", async () => {
  const code = pieces(
    "a < b",
    " && ",
    "<T>",
    "</div>",
    "<name>",
    "`</action>`",
    "x",
    "é",
    "\n",
    ">",
  );
  await fc.assert(
    fc.property(fc.array(code, { minLength: 1 }), (actions) => {
      const texts = actions.map((action) => `(${action})`.replace(/\n +/g, "\n"));
      const elements = texts.map((text, i) =>
        `<task tdd='false' type="auto">\n<name>T${i}</name><action>${text}</action>\n</task>`
      );
      const { tasks } = parsePlan(plan(elements));
      assertEquals(
        tasks.map((t) => [t.name, t.sections[0].text]),
        texts.map((t, i) => [`T${i}`, t]),
      );
    }),
    SEEDED,
  );
});

Deno.test("a damaged plan gives tasks with distinct keys, or an error for the person", async () => {
  const junk = pieces("<task>", "</task>", "<", "`", "---\n", "<!--", "\n", ": [", "\r", "&a *a");
  const damage = fc.array(fc.tuple(fc.nat(SAMPLE.length), fc.nat(40), junk), { maxLength: 4 });
  await fc.assert(
    fc.property(damage, (edits) => {
      const text = edits
        .reduce((text, [at, cut, put]) => text.slice(0, at) + put + text.slice(at + cut), SAMPLE);
      try {
        const { tasks } = parsePlan(text);
        assertEquals(new Set(tasks.map(({ key }) => key)).size, tasks.length);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    }),
    SEEDED,
  );
});
