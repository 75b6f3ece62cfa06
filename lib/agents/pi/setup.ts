import { textsOf } from "../../text/fields.ts";
import { type AgentSetup, bridgeEntry } from "../common/setup.ts";
import bridge from "./bridge.js" with { type: "text" };
import { adapter } from "./hooks.ts";

export const pi: AgentSetup = {
  ...adapter,
  id: "pi",
  folder: { path: ".pi/agent", movedBy: "PI_CODING_AGENT_DIR" },
  programs: ["pi"],
  file: { user: "extensions/gate.js", project: ".pi/extensions/gate.js" },
  bridge,
  entry: bridgeEntry,
  otherFiles: { user: ["settings.json"], project: [".pi/settings.json"] },
  silencers: ({ extensions }) =>
    textsOf(extensions).filter((rule) => /^[!-].*(gate\.js|\*)/.test(rule))
      .map((rule) => `"extensions": [${JSON.stringify(rule)}]`),
};
