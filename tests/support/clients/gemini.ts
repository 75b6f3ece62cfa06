import { applyEdits, modify } from "jsonc-parser";
import { runClient } from "./_run_client.ts";
import { eventStream, sinceModelSpoke, startScriptedModel, textOf } from "./_scripted_model.ts";

const SETTINGS = [
  [["security", "auth", "selectedType"], "gemini-api-key"],
  [["privacy", "usageStatisticsEnabled"], false],
  [["model", "name"], "gemini-2.5-pro"],
];

/**
 * A scripted model (see `startScriptedModel`), with the `env` that points Gemini CLI at it. It adds
 * the login and the model's name to the sandbox's `~/.gemini/settings.json`.
 */
export function startGeminiModel(script, box) {
  const model = startScriptedModel(script, GEMINI_API);
  const file = `${box.home}/.gemini/settings.json`;
  const set = (text, [path, value]) => applyEdits(text, modify(text, path, value, {}));
  box.write({ [file]: SETTINGS.reduce(set, box.read(file) ?? "{}") });
  const env = {
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: model.url,
    GEMINI_CLI_NO_RELAUNCH: "true",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  };
  return { ...model, env };
}

/** Runs the real Gemini CLI, headless, in the sandbox. */
export function runGemini(box, script, { prompt = "Do the task", args = [], ...options } = {}) {
  const command = ["gemini", "-p", prompt, "--approval-mode", "yolo", ...args];
  return runClient(box, startGeminiModel(script, box), command, options);
}

const GEMINI_API = {
  serves: (path) => path.endsWith(":streamGenerateContent"),
  read: (body) => ({
    tools: (body.tools ?? []).flatMap((t) => t.functionDeclarations ?? []).map(({ name }) => name),
    text: textOf(
      sinceModelSpoke(body.contents, ({ role }) => role === "model").flatMap(({ parts }) => parts)
        .map((part) => part.text ?? Object.values(part.functionResponse?.response ?? {})),
    ),
  }),
  answer(_body, text, calls) {
    const parts = [
      ...text === undefined ? [] : [{ text }],
      ...calls.map(({ tool, input = {} }) => ({ functionCall: { name: tool, args: input } })),
    ];
    return eventStream([{
      candidates: [{ index: 0, finishReason: "STOP", content: { role: "model", parts } }],
      usageMetadata: { promptTokenCount: 1, candidatesTokenCount: 1, totalTokenCount: 2 },
    }]);
  },
};
