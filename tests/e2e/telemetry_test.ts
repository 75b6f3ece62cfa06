import { assertEquals } from "@std/assert";
import { runClaude } from "../support/clients/claude.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";
import { sql } from "../telemetry/_support.ts";

testWith(["claude", "sqlite3"], "a Claude Code subagent gives a row with its tokens", async () => {
  await using box = await sandbox({ "README.md": "hi\n" }, { tools: ["claude"] });
  await box.gate(["install", "--agent", "claude"]);
  const task = { description: "Read", prompt: "Read it.", subagent_type: "general-purpose" };
  const read = { tool: "Read", input: { file_path: box.path("README.md") } };
  const { output, subagentRequests } = await runClaude(box, [
    { tool: "Agent", input: { ...task, model: "haiku", run_in_background: false } },
    { subagent: true, text: "Reading.", tools: [read, { tool: "Bash", input: { command: "ls" } }] },
    { subagent: true, text: "It says hi." },
  ]);

  // The scripted model reports 100 + 20 + 30 tokens in and 7 out for each request.
  assertEquals(subagentRequests.length, 2);
  const columns = "project_path, model, input_tokens, output_tokens, subagent_type, session_id";
  assertEquals(await sql(box, `SELECT ${columns} FROM events`), [{
    project_path: box.root,
    model: "haiku",
    input_tokens: 300,
    output_tokens: 14,
    subagent_type: "general-purpose",
    session_id: output.session_id,
  }]);
});
