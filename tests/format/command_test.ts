import { assertEquals, assertStringIncludes } from "@std/assert";
import { calls, scriptProject } from "./_projects.ts";

Deno.test("gate format takes files, folders, or all that is uncommitted", async () => {
  await using box = await scriptProject({ "old.txt": "old\n" });
  box.write({ "a.txt": "a\n", "-b.txt": "B\n", "sub/c.txt": "c\n", "d.bin": "d" });
  const format = async (args, options) => (await box.gate(["format", ...args], options)).stdout;
  assertEquals(await format(["--dry-run", "a.txt"]), "Would run ./tidy on a.txt\n");
  assertEquals(calls(box), 0);
  assertEquals(await format(["."], { cwd: "sub" }), "Formatted sub/c.txt with ./tidy\n");
  assertEquals(
    await format(["--", "-b.txt", "d.bin"]),
    "No change to -b.txt from ./tidy\nLeft d.bin as it is: no formatter is set for it\n",
  );
  await format([]);
  assertEquals([box.read("a.txt"), box.read("old.txt")], ["A\n", "old\n"]);
});

Deno.test("gate format exits 1 when a formatter fails, and 2 for a missing file", async () => {
  await using box = await scriptProject({ "a.txt": "a\n" }, { script: "exit 1" });
  assertEquals((await box.gate(["format", "a.txt"])).code, 1);
  assertEquals(await box.gate(["format", "b.txt"]), {
    code: 2,
    stdout: "",
    stderr: 'gate: Cannot format "b.txt": there is no such file\n',
  });
});

Deno.test("gate format runs nothing of another repository", async () => {
  await using box = await scriptProject({ "clone/a.txt": "a\n" });
  await box.initRepository("clone");
  const { code, stderr } = await box.gate(["format", "clone/a.txt"]);
  assertStringIncludes(stderr, "it is outside this project");
  assertEquals([code, calls(box)], [2, 0]);
});
