import { assertEquals } from "@std/assert";
import { runClaude } from "../support/clients/claude.ts";
import { runCodex } from "../support/clients/codex.ts";
import { runCopilot } from "../support/clients/copilot.ts";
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

// The scripted model of these two reports one token in and one out for each request.
const TWO_REQUESTS = [{ input_tokens: 2, output_tokens: 2 }];

testWith(["copilot", "sqlite3"], "a Copilot subagent's row has only its own tokens", async () => {
  await using box = await sandbox({}, { tools: ["copilot"] });
  await box.gate(["install", "--agent", "copilot"]);
  const task = { name: "a", description: "Look", prompt: "Look.", agent_type: "general-purpose" };
  await runCopilot(box, [
    { tool: "task", input: { ...task, mode: "sync" } },
    { tool: "bash", input: { command: "ls", description: "List" } },
  ]);
  assertEquals(await sql(box, "SELECT input_tokens, output_tokens FROM events"), TWO_REQUESTS);
});

testWith(
  ["codex", "sqlite3"],
  "a forked Codex subagent's row has only its own tokens",
  async () => {
    await using box = await sandbox({}, { tools: ["codex"] });
    await box.gate(["install", "--agent", "codex"]);
    await runCodex(box, (_body, { text }) => {
      const [, id] = text.match(/"agent_id":"(.+?)"/) ?? [];
      if (id) return { tool: "multi_agent_v1.wait_agent", input: { targets: [id] } };
      if (text.includes("SUBTASK")) return { tool: "exec_command", input: { cmd: "ls" } };
      if (!text.includes("Do the task")) return undefined;
      return {
        tool: "multi_agent_v1.spawn_agent",
        input: { message: "SUBTASK", fork_context: true },
      };
    });
    assertEquals(await sql(box, "SELECT input_tokens, output_tokens FROM events"), TWO_REQUESTS);
  },
);
