import { fieldsOf, listOf, nameOf, textOf } from "../../text/fields.ts";
import { GIT_COMMANDS, type Headless, ofType, refusal, tokensIn } from "../common/headless.ts";

const EDITORS = ["Edit", "Write", "NotebookEdit"];

export const headless: Headless = {
  instructionFile: "CLAUDE.md",
  knowsProfileModels: true,
  // The client's own memory would carry one task's notes into the next.
  env: { CLAUDE_CODE_DISABLE_AUTO_MEMORY: "1" },
  always: () => ["-p", "--output-format=stream-json", "--verbose", "--no-session-persistence"],
  readOnly: (schema) => [
    "--tools=Read,Grep,Glob",
    "--strict-mcp-config",
    "--permission-mode=dontAsk",
    `--json-schema=${JSON.stringify(schema)}`,
  ],
  editing({ edit, shell, rules }) {
    // `Edit(./**)` covers every editing tool, and only inside the project.
    const committing = ["Edit(./**)", ...GIT_COMMANDS.map((command) => `Bash(${command}:*)`)];
    const allowed = [...edit ? committing : [], ...shell ? ["Bash"] : [], ...rules];
    return allowed.length ? ["--allowedTools", ...allowed] : [];
  },
  read(events) {
    const result = ofType(events, "result").at(-1);
    if (!result) return undefined;
    const usage = Object.values(fieldsOf(result.modelUsage));
    const reason = nameOf(result.result, listOf(result.errors).join("; "), result.subtype);
    return {
      text: textOf(result.result) ?? "",
      structured: result.structured_output,
      error: result.is_error ? reason : undefined,
      inputTokens: tokensIn(
        usage,
        "inputTokens",
        "cacheReadInputTokens",
        "cacheCreationInputTokens",
      ),
      outputTokens: tokensIn(usage, "outputTokens"),
      cost: typeof result.total_cost_usd === "number" ? result.total_cost_usd : undefined,
      refused: listOf(result.permission_denials).map(fieldsOf).map(({ tool_name, tool_input }) =>
        refusal(tool_name, tool_input, EDITORS)
      ),
    };
  },
};
