import { ROOT } from "../tools.ts";
import { RESPONSES_API } from "./_responses_api.ts";
import { runClient } from "./_run_client.ts";
import { startScriptedModel } from "./_scripted_model.ts";

/** A scripted model (see `startScriptedModel`), with the `env` that points Copilot CLI at it. */
export function startCopilotModel(script) {
  const model = startScriptedModel(script, RESPONSES_API);
  const env = {
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${model.url}/v1`,
    COPILOT_PROVIDER_WIRE_API: "responses",
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_MODEL: "mock",
    // The client unpacks over 200 MB of itself, which the tests can share.
    COPILOT_PKG_CACHE_HOME: `${ROOT}/.cache/copilot`,
  };
  return { ...model, env };
}

/** Runs the real Copilot CLI, headless, in the sandbox. */
export function runCopilot(box, script, { prompt = "Do the task", args = [], ...options } = {}) {
  const trust = args.includes("--continue") ? [] : ["--trust-folder"];
  const command = ["copilot", "-p", prompt, ...trust, "--allow-all-tools", ...args];
  return runClient(box, startCopilotModel(script), command, options);
}
