import { fieldsOf, listOf } from "../../text/fields.ts";
import { type AgentSetup, groupEntry } from "../common/setup.ts";
import { headless } from "./headless.ts";
import { adapter } from "./hooks.ts";

const HOOK_NAME = "gate";

export const gemini: AgentSetup = {
  ...adapter,
  id: "gemini",
  folder: { path: ".gemini", parentMovedBy: "GEMINI_CLI_HOME" },
  headless,
  programs: ["gemini"],
  file: { user: "settings.json", project: ".gemini/settings.json" },
  tolerates: { comments: true },
  entry: (hook) => groupEntry(hook, { timeout: hook.seconds * 1000, name: HOOK_NAME }),
  personalStep: "Trust each project's folder when gemini asks. In others it runs no hooks.",
  silencers({ hooksConfig }) {
    const { enabled, disabled } = fieldsOf(hooksConfig);
    return [
      ...enabled === undefined || enabled ? [] : [`"hooksConfig.enabled": ${enabled}`],
      ...listOf(disabled).includes(HOOK_NAME) ? [`"hooksConfig.disabled": ["${HOOK_NAME}"]`] : [],
    ];
  },
};
