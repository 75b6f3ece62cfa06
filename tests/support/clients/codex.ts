import { RESPONSES_API } from "./_responses_api.ts";
import { runClient } from "./_run_client.ts";
import { startScriptedModel } from "./_scripted_model.ts";

/**
 * A scripted model (see `startScriptedModel`). Codex takes its address from settings alone, so this
 * puts them at the top of the sandbox's `~/.codex/config.toml`, and gives the `env` with the key.
 */
export function startCodexModel(script, box) {
  const model = startScriptedModel(script, RESPONSES_API);
  const file = `${box.home}/.codex/config.toml`;
  const rest = (box.read(file) ?? "").replaceAll(/^model.*\n/gm, "");
  const provider = `name = "mock", base_url = "${model.url}/v1", env_key = "MOCK_API_KEY"`;
  box.write({
    [file]: `model = "gpt-5.5"\nmodel_provider = "mock"\nmodel_providers.mock = { ${provider} }\n` +
      rest,
  });
  return { ...model, env: { MOCK_API_KEY: "dummy" } };
}

/** Runs the real Codex CLI, headless, in the sandbox, as if its hooks had been approved. */
export function runCodex(box, script, options = {}) {
  const { prompt = "Do the task", args = [], approved = true } = options;
  const flags = ["--skip-git-repo-check", "--sandbox", "danger-full-access", ...args];
  if (approved) flags.push("--dangerously-bypass-hook-trust");
  return runClient(box, startCodexModel(script, box), ["codex", "exec", ...flags, prompt], options);
}
