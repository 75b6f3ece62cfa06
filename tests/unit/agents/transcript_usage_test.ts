import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { adapter } from "../../../lib/agents/claude/hooks.ts";
import { readUsage } from "../../../lib/agents/common/transcript.ts";
import { receive } from "../../../lib/agents/receive.ts";
import { sandbox } from "../../support/sandbox.ts";
import { assistantLine } from "../../telemetry/_support.ts";

const readClaudeUsage = (transcript) => readUsage(adapter, { raw: {} }, { transcript });
const NO_USAGE = { model: "", inputTokens: 0, outputTokens: 0 };
const NOISE = [
  "",
  '{"type":"assistant","message":{"usage":',
  '{"type":"user","message":{"usage":{"input_tokens":5}}}',
  assistantLine("error", { input_tokens: 0, output_tokens: 0 }, "<synthetic>"),
];

Deno.test("each message counts once, with its cache tokens and its final output", async () => {
  await using box = await sandbox({}, { git: false });
  const tokens = fc.nat(1e6);
  const message = fc.tuple(tokens, tokens, tokens, tokens, fc.nat(3), fc.constantFrom(...NOISE));
  const property = fc.asyncProperty(fc.array(message, { minLength: 1 }), async (messages) => {
    const lines = messages.flatMap(([fresh, written, read, output, blocks, noise], id) => {
      const line = (output_tokens) =>
        assistantLine(`msg_${id}`, {
          input_tokens: fresh,
          cache_creation_input_tokens: written,
          cache_read_input_tokens: read,
          output_tokens,
        });
      return [...Array(blocks).fill(line(1)), line(output), noise];
    });
    box.write({ "t.jsonl": `\ufeff${lines.join("\r\n")}` });
    assertEquals(await readClaudeUsage(box.path("t.jsonl")), {
      model: "claude-opus-4-1",
      inputTokens: messages.reduce((sum, [a, b, c]) => sum + a + b + c, 0),
      outputTokens: messages.reduce((sum, message) => sum + message[3], 0),
    });
  });
  await fc.assert(property, { seed: 1, numRuns: 50 });
});

Deno.test("a Qwen subagent's usage is in a file beside the transcript that is named", async () => {
  const usageMetadata = { promptTokenCount: 9, candidatesTokenCount: 3 };
  const lines = ["a", "b"].map((uuid) => JSON.stringify({ uuid, usageMetadata })).join("\n");
  await using box = await sandbox({ "subagents/s/agent-a.jsonl": lines }, { git: false });
  const payload = {
    session_id: "s",
    agent_id: "a",
    agent_transcript_path: box.path("chats/s.jsonl"),
  };
  const { event } = await receive(["qwen", "SubagentStop"], payload, { dryRun: true });
  assertEquals(await event.readUsage(), { model: "", inputTokens: 18, outputTokens: 6 });
});

Deno.test("a transcript that is absent or has no usage gives none", async () => {
  await using box = await sandbox({ "t.jsonl": NOISE.join("\n") }, { git: false });
  assertEquals(await readClaudeUsage(box.path("t.jsonl")), NO_USAGE);
  assertEquals(await readClaudeUsage(box.path("absent")), NO_USAGE);
});
