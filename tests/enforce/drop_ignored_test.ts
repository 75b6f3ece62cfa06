import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { dropIgnored } from "../../lib/config/drop_ignored.ts";
import { sandbox } from "../support/sandbox.ts";
import { badWordGate, gatedProject } from "./_support.ts";

const FORMS = {
  "no-bad ignore": ["other:2", "other:3"],
  "no-bad:word ignore": ["other:2", "other:3"],
  "no-bad:else ignore": ["no-bad:2", "no-bad:3", "other:2", "other:3"],
  "no-bad ignore-nextline": ["no-bad:3", "other:2", "other:3"],
  "no-bad:word ignore-nextline": ["no-bad:3", "other:2", "other:3"],
  "* ignore": [],
};

for (const [form, left] of Object.entries(FORMS)) {
  Deno.test(`paw:gate:${form} leaves ${left.length} of four findings`, async () => {
    await using box = await gatedProject({
      ".gate/gates/other.gate.ts": badWordGate({ id: "other" }),
    });
    const { block = "" } = await box.session().write("c.ts", `/* paw:gate:${form} */\nBAD\nBAD\n`);
    const listed = [...block.matchAll(/c\.ts:(\d) \[([\w-]+)/g)];
    assertEquals(listed.map(([, line, gate]) => `${gate}:${line}`), left);
  });
}

async function survives(box, text, line = 2) {
  box.write({ "f": text });
  const finding = { file: "f", line, rule: "Max/Length", message: "Too long" };
  return (await dropIgnored({ root: box.root }, "file-length", [finding])).length === 1;
}

Deno.test("a directive works in any comment, however the file was saved", async () => {
  await using box = await sandbox({}, { git: false });
  const comments = [
    ...["/* _ */", "/*_*/", "/** _ */", "{/* _ */}", "<!-- _ -->", "<!--_-->", "// _", "/// _"],
    ...["# _", "-- _", "; _", "% _", "(* _ *)", "{- _ -}", "{# _ #}", "<%# _ %>", "' _", '" _'],
    ...["REM _", " * _", "! _", ".. _", "{{!-- _ --}}", "x = 1 # _ -- because", "--[[ _ ]]"],
  ];
  const choices = fc.record({
    comment: fc.constantFrom(...comments),
    prefix: fc.constantFrom("gate:", "paw:gate:"),
    id: fc.constantFrom("file-length", "fileLength", "FILE-LENGTH", "*"),
    rule: fc.constantFrom("", ":max/length", ":*"),
    next: fc.boolean(),
    start: fc.constantFrom("", "\uFEFF", "\t"),
    end: fc.constantFrom("\n", "\r\n"),
  });
  const property = fc.asyncProperty(
    choices,
    async ({ comment, prefix, id, rule, next, ...file }) => {
      const directive = `${prefix}${id}${rule} ignore${next ? "-nextline" : ""}`;
      const text = file.start + comment.replace("_", directive) + file.end;
      assertEquals([await survives(box, text), await survives(box, text, 3)], [false, next]);
    },
  );
  await fc.assert(property, { seed: 4, numRuns: 300 });
});

Deno.test("text that only resembles a directive covers nothing", async () => {
  await using box = await sandbox({}, { git: false });
  const lookalikes = [
    "gate:* ignore",
    'const hint = "gate:* ignore";',
    'const hint = "// gate:* ignore";',
    "Write `/* gate:* ignore */` there.",
    "// delegate:* ignore",
    "// gate:* ignored",
    "// gate:* ignore-line",
    "// gate:file ignore",
    "// never write gate:* ignore",
  ];
  for (const text of lookalikes) assert(await survives(box, text), text);
});

Deno.test("a directive covers a built-in gate as well", async () => {
  await using box = await gatedProject({
    ".gate/config.jsonc": { gates: { "no-console-log": true } },
  });
  const agent = box.session();
  await agent.prompt();
  await agent.write(
    "c.ts",
    "// gate:no-console-log ignore-nextline\nconsole.log(1);\nconsole.log(2);\n",
  );
  assertEquals((await agent.stop()).block.match(/c\.ts:\d(?= .*console)/g), ["c.ts:3"]);
});
