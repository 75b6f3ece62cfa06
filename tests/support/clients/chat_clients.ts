// OpenCode, Pi and Qwen Code, which all speak OpenAI's chat protocol. Each runs headless in the
// sandbox, against a scripted model (see `startScriptedModel`).
import { runClient } from "./_run_client.ts";
import {
  eventStream,
  newId,
  sinceModelSpoke,
  startScriptedModel,
  textOf,
} from "./_scripted_model.ts";

export function startOpencodeModel(script, { name = "mock", config } = {}) {
  const model = startScriptedModel(script, CHAT_API);
  const options = { baseURL: `${model.url}/v1`, apiKey: "dummy" };
  const env = {
    OPENCODE_CONFIG_CONTENT: JSON.stringify({
      model: `mock/${name}`,
      small_model: `mock/${name}`,
      enabled_providers: ["mock"],
      provider: { mock: { npm: "@ai-sdk/openai-compatible", options, models: { [name]: {} } } },
      ...config,
    }),
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
    OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
    npm_config_offline: "true",
  };
  return { ...model, env };
}

export function runOpencode(box, script, { prompt = "Do the task", args = [], ...options } = {}) {
  const model = startOpencodeModel(script, options);
  return runClient(box, model, ["opencode", "run", ...args], { ...options, input: prompt });
}

export function startPiModel(script, box) {
  const model = startScriptedModel(script, CHAT_API);
  const api = { baseUrl: `${model.url}/v1`, api: "openai-completions", apiKey: "dummy" };
  const providers = { mock: { ...api, models: [{ id: "mock" }] } };
  box.write({ "../home/.pi/agent/models.json": { providers } });
  return { ...model, env: { PI_OFFLINE: "1" } };
}

export function runPi(box, script, { prompt = "Do the task", args = [], ...options } = {}) {
  const command = [
    "pi",
    "--provider",
    "mock",
    "--model",
    "mock",
    "--approve",
    ...args,
    "-p",
    prompt,
  ];
  return runClient(box, startPiModel(script, box), command, options);
}

export function startQwenModel(script) {
  const model = startScriptedModel(script, CHAT_API);
  const env = {
    OPENAI_API_KEY: "dummy",
    OPENAI_BASE_URL: `${model.url}/v1`,
    OPENAI_MODEL: "mock",
    QWEN_USAGE_STATISTICS_ENABLED: "false",
  };
  return { ...model, env };
}

export function runQwen(box, script, { prompt = "Do the task", args = [], ...options } = {}) {
  const command = [
    "qwen",
    "--auth-type",
    "openai",
    "--approval-mode",
    "yolo",
    ...args,
    "-p",
    prompt,
  ];
  return runClient(box, startQwenModel(script), command, options);
}

const CHAT_API = {
  serves: (path) => path.endsWith("/chat/completions"),
  read: (body) => ({
    tools: body.tools?.map((tool) => tool.function.name) ?? [],
    text: textOf(sinceModelSpoke(body.messages, ({ role }) => role === "assistant")),
    // Requests for a session's title and the like offer no tools.
    aside: !body.tools?.length,
  }),
  answer({ model, stream }, content, calls) {
    const tool_calls = calls.map(({ tool: name, input = {} }, index) => (
      {
        index,
        id: newId("call"),
        type: "function",
        function: { name, arguments: JSON.stringify(input) },
      }
    ));
    const message = { role: "assistant", content, ...calls.length && { tool_calls } };
    const finish_reason = calls.length ? "tool_calls" : "stop";
    const usage = { prompt_tokens: 9, completion_tokens: 3, total_tokens: 12 };
    const head = { id: newId("chat"), created: 1, model };
    if (!stream) {
      return Response.json({ ...head, usage, choices: [{ index: 0, message, finish_reason }] });
    }
    return eventStream([
      { ...head, choices: [{ index: 0, delta: message }] },
      { ...head, usage, choices: [{ index: 0, delta: {}, finish_reason }] },
    ]);
  },
};
