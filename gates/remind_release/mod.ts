import type { Gate } from "../../lib/model/gates.ts";

const options = {
  words: ["merge", "deploy", "release", "production"],
  text:
    "Before anything is merged or shipped, the project's checks should pass. Their state: {checks}.",
};

export const remindRelease: Gate<"prompt", typeof options> = {
  id: "remind-release",
  on: "prompt",
  description: "Tells the model how the checks stand when a prompt speaks of shipping",
  severity: "warning",
  reminder: true,
  options,
  async check(context) {
    const { event, options: { words, text } } = context;
    const prompt = event.text.toLowerCase();
    if (!words.some((word) => mentions(prompt, word.toLowerCase()))) return [];
    const checks = await (await import("./current_state.ts")).currentState(context);
    if (!checks) return [];
    return [{ message: text.replaceAll("{checks}", () => checks), once: "remind-release" }];
  },
};

/** As a whole word with its usual endings, so that "merging" counts and "emerge" does not. */
function mentions(prompt: string, word: string): boolean {
  const stem = word.replace(/e$/, "");
  if (!prompt.includes(stem)) return false;
  // A Unicode class in a literal would be built when this file loads, on each tool call.
  const letter = "\\p{L}";
  const literal = stem.replace(/[$()*+.?[\\\]^{|}/]/g, "\\$&");
  return new RegExp(`(?<!${letter})${literal}(e|e?s|ed|ing|ments?)?(?!${letter})`, "u").test(
    prompt,
  );
}
