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

testWith(
  ["claude", "sqlite3"],
  "a subagent that Claude Code resumes is still one row",
  async () => {
    await using box = await sandbox({}, { tools: ["claude"] });
    await box.gate(["install", "--agent", "claude"]);
    const task = { description: "Think", prompt: "Think.", subagent_type: "general-purpose" };
    const { subagentRequests } = await runClaude(box, [
      { tool: "Agent", input: { ...task, run_in_background: false } },
      async () => {
        const [{ agent_id }] = await sql(box, "SELECT agent_id FROM events");
        return { tool: "SendMessage", input: { to: agent_id, summary: "More", message: "Go on." } };
      },
    ]);
    assertEquals(subagentRequests.length, 2);
    assertEquals(await sql(box, "SELECT input_tokens, output_tokens FROM events"), [
      { input_tokens: 300, output_tokens: 14 },
    ]);
  },
);
