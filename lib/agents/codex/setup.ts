import { fieldsOf } from "../../text/fields.ts";
import { type AgentSetup, groupEntry } from "../common/setup.ts";
import { sameEntry } from "../setup/_entries.ts";
import { headless } from "./headless.ts";
import { adapter } from "./hooks.ts";

/** Codex warns at each start of a longer timeout for the session's end. */
const END_SECONDS = 3;

export const codex: AgentSetup = {
  ...adapter,
  id: "codex",
  folder: { path: ".codex", movedBy: "CODEX_HOME" },
  headless,
  programs: ["codex"],
  file: { user: "hooks.json", project: ".codex/hooks.json" },
  // Any change to these entries needs the person's approval again. They have no matcher, since
  // the client's regular expressions cannot say "all but these".
  entry: (hook) =>
    groupEntry({
      ...hook,
      matcher: undefined,
      ...hook.kind === "session-end" && { seconds: END_SECONDS },
    }),
  personalStep: "Start codex and approve gate's hooks in its review dialog, or under /hooks. " +
    "Until then Codex skips them without a warning.",
  otherFiles: { user: ["config.toml"], project: [".codex/config.toml"] },
  silencers: ({ features }) =>
    ["hooks", "codex_hooks"].filter((name) => fieldsOf(features)[name] === false)
      .map((name) => `features.${name} = false`),
  // Codex keeps the person's approvals here, and runs no hook without one.
  revokes: (before, after) => !sameEntry(fieldsOf(before.hooks).state, fieldsOf(after.hooks).state),
  faults: (settings) =>
    Object.keys(settings).filter((key) => !["hooks", "description"].includes(key))
      .map((key) => `"${key}" is not a key that it knows`),
  approved({ file, event, indexes }, config) {
    const key = [file, event.replace(/\B[A-Z]/g, "_$&").toLowerCase(), ...indexes].join(":");
    const state = fieldsOf(fieldsOf(fieldsOf(config.hooks).state)[key]);
    return !!state.trusted_hash && state.enabled !== false;
  },
};
