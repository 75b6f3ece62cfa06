import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import * as fc from "fast-check";
import { countSpread } from "../../lib/format/_count_spread.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { calls, formatLog, lines, scriptProject } from "./_projects.ts";

const untidy = (count) => lines(count, (index) => `line ${index}`);

testWith(["black", "shfmt"], "a project that never opted in keeps its own style", async () => {
  const own = { "a.js": "var a=1\nvar b=2\n", "a.py": "a=1\nb=2\n", "a.sh": "a=1;c\n  b=2\n" };
  const tools = ["prettier", "black", "shfmt"];
  await using box = await sandbox(own, { tools });
  const agent = box.session();
  await agent.prompt();
  for (const name of Object.keys(own)) assertEquals(await agent.edit(name, "=1", "=3"), {});
  await agent.stop();
  for (const name of Object.keys(own)) assertEquals(box.read(name), own[name].replace("=1", "=3"));
});

Deno.test("at most 50 lines that the agent did not touch may change", async () => {
  await using box = await scriptProject({ "50.txt": untidy(51), "51.txt": untidy(52) });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("50.txt", "line 7\n", "edited\n");
  await agent.edit("51.txt", "line 7\n", "edited\n");
  await agent.stop();
  assertEquals(box.read("50.txt"), untidy(51).replace("line 7\n", "edited\n").toUpperCase());
  assertEquals(box.read("51.txt"), untidy(52).replace("line 7\n", "edited\n"));
  assertEquals(formatLog(box), [
    "Formatted 50.txt with ./tidy",
    "Left 51.txt as it is: ./tidy would change over 50 lines that were not edited",
  ]);
});

Deno.test("a file that the agent rewrites whole is formatted, whatever it was", async () => {
  await using box = await scriptProject({ "a.txt": untidy(3000) });
  const text = lines(3000, (index) => `other ${index}`);
  await box.session().write("a.txt", text);
  assertEquals(box.read("a.txt"), text.toUpperCase());
});

Deno.test("moving an untidy file does not make it new", async () => {
  await using box = await scriptProject({ "a.txt": untidy(60), "b.txt": untidy(61) });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("git mv a.txt c.txt && mv b.txt d.txt");
  await agent.edit("c.txt", "line 7\n", "edited\n");
  await agent.stop();
  assertEquals(box.read("c.txt"), untidy(60).replace("line 7\n", "edited\n"));
  assertEquals(box.read("d.txt"), untidy(61));
});

Deno.test("so does one that was renamed and changed, but not a new one beside it", async () => {
  await using box = await scriptProject({ "a.txt": untidy(60) });
  const agent = box.session();
  await agent.prompt();
  await agent.shell("echo added >> a.txt && mv a.txt b.txt && echo fresh > c.txt");
  await agent.stop();
  assertEquals([box.read("b.txt"), box.read("c.txt")], [`${untidy(60)}added\n`, "FRESH\n"]);
});

Deno.test("a minified file is not unfolded by a small edit", async () => {
  const minified = `${untidy(200).replaceAll("\n", ";")}\n`;
  await using box = await scriptProject({ "a.txt": minified, "b.txt": "a\n" }, {
    script: "tr ';' '\\n'",
  });
  const agent = box.session();
  await agent.edit("a.txt", "line 0;", "edited;");
  assertEquals(box.read("a.txt"), minified.replace("line 0;", "edited;"));
  await agent.edit("b.txt", "a\n", minified);
  assertEquals(box.read("b.txt"), `${untidy(200)}\n`);
});

Deno.test("an untidy file from a branch that the turn checked out is not new", async () => {
  await using box = await scriptProject();
  box.write({ "a.txt": untidy(60) });
  await box.sh("git switch -qc other && git add . && git commit -qm Add && git switch -q main");
  const agent = box.session();
  await agent.prompt();
  await agent.shell("git switch -q other && echo added >> a.txt");
  await agent.stop();
  assertEquals(box.read("a.txt"), `${untidy(60)}added\n`);
});

Deno.test("a long new file is formatted once a second edit lets the formatter read it", async () => {
  const script = 'text=$(cat); case $text in *broken*) exit 1;; esac; echo "$text" | tr a-z A-Z';
  await using box = await scriptProject({}, { script });
  const agent = box.session();
  await agent.prompt();
  await agent.write("a.txt", `broken\n${untidy(60)}`);
  await agent.edit("a.txt", "broken\n", "");
  assertEquals(box.read("a.txt"), untidy(60).toUpperCase());
});

Deno.test("outside git, a file is judged by what it held before the edit", async () => {
  await using box = await scriptProject({ "old.txt": untidy(60) }, { git: false });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("old.txt", "line 7\n", "edited\n");
  await agent.write("new.txt", untidy(60));
  await agent.stop();
  assertStringIncludes(box.read("old.txt"), "edited");
  assertEquals(box.read("new.txt"), untidy(60).toUpperCase());
});

Deno.test("each edit to a clean file runs the formatter once, and the stop not at all", async () => {
  await using box = await scriptProject({ "a.txt": untidy(60).toUpperCase() });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("a.txt", "LINE 7\n", "first\n");
  await agent.edit("a.txt", "LINE 8\n", "second\n");
  await agent.stop();
  assertEquals(calls(box), 2);
});

Deno.test("the spread is the number of changed lines that the edit did not write", async () => {
  const line = fc.record({ isEdited: fc.boolean(), isUntidy: fc.boolean() });
  const property = fc.property(fc.array(line, { maxLength: 200 }), (kinds) => {
    const text = (make) => lines(kinds.length, (index) => make(kinds[index], index));
    const before = text(({ isEdited }, index) => isEdited ? "old" : `line ${index}`);
    const edited = text((_, index) => `line ${index}`);
    const formatted = text(({ isUntidy }, index) => `${isUntidy ? "LINE" : "line"} ${index}`);
    const expected = kinds.filter(({ isEdited, isUntidy }) => isUntidy && !isEdited).length;
    assertEquals(countSpread(before.replaceAll("\n", "\r\n"), edited, formatted), expected);
  });
  await fc.assert(property, { seed: 2 });
});

Deno.test("lines inserted between untouched ones count as spread", () => {
  assert(countSpread(untidy(60), untidy(60), untidy(60).replaceAll("\n", "\n\n")) > 50);
});
