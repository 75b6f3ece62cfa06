import { runClient } from "./_run_client.ts";
import {
  eventStream,
  newId,
  sinceModelSpoke,
  startScriptedModel,
  textOf,
} from "./_scripted_model.ts";

const DEFAULT_FLAGS = {
  "--permission-mode": "default",
  "--allowedTools": "Bash,Edit,Write,Read,NotebookEdit,Glob,Grep,Agent,Skill",
};
const USAGE = {
  input_tokens: 100,
  cache_creation_input_tokens: 20,
  cache_read_input_tokens: 30,
  output_tokens: 7,
};

/** A scripted model (see `startScriptedModel`), with the `env` that points Claude Code at it. */
export function startClaudeModel(script) {
  const model = startScriptedModel(script, MESSAGES_API);
  const env = {
    ANTHROPIC_API_KEY: "dummy-key",
    ANTHROPIC_BASE_URL: model.url,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    DISABLE_AUTOUPDATER: "1",
  };
  return { ...model, env };
}

/**
 * Runs the real Claude Code client, headless, in the sandbox. Beside `{code, stdout, stderr,
 * requests, subagentRequests}` it gives `shown`, all the text that the model was shown, `told`,
 * all that the client had for the person, and `output`, the client's result object.
 */
export async function runClaude(box, script, { prompt = "Do the task", args = [], env, cwd } = {}) {
  const defaults = Object.entries(DEFAULT_FLAGS).filter(([flag]) => !args.includes(flag)).flat();
  const streaming = ["--output-format", "stream-json", "--verbose"];
  const command = ["claude", "-p", ...streaming, ...defaults, ...args];
  const run = await runClient(box, startClaudeModel(script), command, {
    input: prompt,
    env: { CLAUDE_CODE_TMPDIR: box.env.TMPDIR, ...env },
    cwd,
  });
  const events = run.stdout.split("\n").filter(Boolean).map((line) => JSON.parse(line));
  const told = events.filter(({ type }) => type === "system").flatMap((e) => e.content ?? []);
  return { ...run, told: told.join("\n"), output: events.findLast((e) => e.type === "result") };
}

const MESSAGES_API = {
  serves: (path) => path === "/v1/messages",
  read: (body, headers) => ({
    tools: body.tools?.map(({ name }) => name) ?? [],
    text: textOf(sinceModelSpoke(body.messages, ({ role }) => role === "assistant")),
    subagent: headers.has("x-claude-code-agent-id"),
    // Requests for a session's title and the like offer no tools.
    aside: !body.tools?.length,
  }),
  answer({ model, stream }, text, calls) {
    const content = [
      ...text === undefined ? [] : [{ type: "text", text }],
      ...calls.map(({ tool: name, input = {} }) => (
        { type: "tool_use", id: newId("toolu"), name, input }
      )),
    ];
    const message = { id: newId("msg"), type: "message", role: "assistant", model, usage: USAGE };
    const ending = { stop_reason: calls.length ? "tool_use" : "end_turn", stop_sequence: null };
    if (!stream) return Response.json({ ...message, content, ...ending });
    return eventStream([
      { type: "message_start", message: { ...message, content: [] } },
      ...content.flatMap(blockEvents),
      { type: "message_delta", delta: ending, usage: { output_tokens: USAGE.output_tokens } },
      { type: "message_stop" },
    ]);
  },
};

function blockEvents(block, index) {
  const [empty, delta] = block.type === "text"
    ? [{ text: "" }, { type: "text_delta", text: block.text }]
    : [{ input: {} }, { type: "input_json_delta", partial_json: JSON.stringify(block.input) }];
  return [
    { type: "content_block_start", index, content_block: { ...block, ...empty } },
    { type: "content_block_delta", index, delta },
    { type: "content_block_stop", index },
  ];
}
