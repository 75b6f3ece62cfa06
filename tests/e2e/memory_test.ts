import { assert, assertStringIncludes } from "@std/assert";
import { runClaude } from "../support/clients/claude.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

testWith(["claude"], "a memory reaches Claude Code's next session in that project", async () => {
  await using box = await sandbox({ "CLAUDE.md": "Active work: invoices\n" }, {
    tools: ["claude"],
  });
  await box.initRepository("../other");
  await box.commit("Add the ledger");
  await box.gate(["install", "--agent", "claude"]);
  await box.gate(["memory", "on"]);
  const memory = "Remember that staging deploys go through the zebra pipeline.";
  assertStringIncludes((await runClaude(box, [], { prompt: memory })).told, memory);

  const prompt = "Deploy this to staging";
  const { shown } = await runClaude(box, [], { prompt });
  assertStringIncludes(shown, `- ${memory}`);
  assertStringIncludes(shown, "Active work:\n- Active work: invoices\nLast commits:");
  const elsewhere = await runClaude(box, [], { prompt, cwd: "../other" });
  assertStringIncludes(elsewhere.shown, prompt);
  assert(!/zebra|ledger/.test(elsewhere.shown));
});
