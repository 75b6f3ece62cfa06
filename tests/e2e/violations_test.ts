import { assertEquals, assertStringIncludes } from "@std/assert";
import { badWordGate, GATE_FILE } from "../enforce/_support.ts";
import { runClaude } from "../support/clients/claude.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

testWith(["claude"], "Claude Code can only read and fix while a violation stands", async () => {
  await using box = await sandbox(
    { [GATE_FILE]: badWordGate(), "notes.txt": "Some notes\n" },
    { tools: ["claude"] },
  );
  assertEquals((await box.gate(["install", "--agent", "claude"])).code, 0);
  const write = (name, content) => ({
    tool: "Write",
    input: { file_path: box.path(name), content },
  });
  const { requests, output } = await runClaude(box, [
    write("a.ts", "BAD\n"),
    write("denied.txt", "x"),
    { tool: "Read", input: { file_path: box.path("notes.txt") } },
    { text: "Done." },
    { tool: "Edit", input: { file_path: box.path("a.ts"), old_string: "BAD", new_string: "good" } },
    write("allowed.txt", "x"),
    { tool: "Bash", input: { command: "touch shell.txt" } },
  ]);
  const [, afterEdit, afterWrite, afterRead, afterStop, ...rest] = requests.map(({ text }) => text);
  assertStringIncludes(afterEdit, "a.ts:1 [no-bad:word] Bad word. Fix: Remove it.");
  assertStringIncludes(afterWrite, "Write is denied until you fix 1 violation");
  assertStringIncludes(afterRead, "Some notes");
  assertStringIncludes(afterStop, "Fix 1 violation before you finish");
  assertEquals(rest.map((text) => text.includes("violation")), [false, false, false]);
  assertEquals(["denied.txt", "allowed.txt", "shell.txt"].map((n) => box.read(n)), [
    undefined,
    "x",
    "",
  ]);
  assertEquals(output.is_error, false);
});
