// An agent without command hooks loads a script. Gate writes that file whole, with the commands in
// it as JSON in the shape of a settings file, which is how the rest of set-up reads them.
import type { Fields } from "../../text/fields.ts";
import shared from "../common/bridge.js" with { type: "text" };

/** A raw template, since a project's formatter would rewrite an object or a string. */
const EMBEDDED_JSON = /(?<=String\.raw`)[^`]*/;

export function bridgeText(bridge: string, wanted: Record<string, Fields>): string {
  const hooks = Object.fromEntries(
    Object.entries(wanted).map(([event, entry]) => [event, [entry]]),
  );
  const json = JSON.stringify({ hooks }, null, 2).replaceAll("`", "\\u0060").replaceAll(
    "${",
    "\\u0024{",
  );
  // OpenCode takes every export for a plugin.
  return `${shared.replace(EMBEDDED_JSON, () => json).replace("export function", "function")}\n` +
    bridge.replace(/^import \{ callGate \}.*\n/m, "").trimStart();
}

export function jsonInBridge(text: string): string {
  return EMBEDDED_JSON.exec(text)?.[0] ?? "";
}

/** Whether `text` has the code of this version's bridge, in whatever style it was formatted. */
export function isCurrentBridge(bridge: string, text: string): boolean {
  const code = (source: string) => source.replace(EMBEDDED_JSON, "").replace(/[\s;,()'"]/g, "");
  return code(text) === code(bridgeText(bridge, {}));
}
