import { join } from "@std/path";
import { fieldsOf, textOf } from "../../text/fields.ts";
import { GIT_COMMANDS, type Headless, ofType, refusal, tokensIn } from "../common/headless.ts";

const SHELL = "run_shell_command";
const EDITORS = ["write_file", "replace"];
const READ_ONLY_POLICY = `[[rule]]
toolName = ${JSON.stringify([SHELL, ...EDITORS, "mcp_*"])}
decision = "deny"
priority = 999
`;

export const headless: Headless = {
  instructionFile: "GEMINI.md",
  always: () => ["--output-format=stream-json"],
  readOnly(_schema, scratch) {
    // The mode alone would leave the tools that the person's settings allow.
    const file = join(scratch, "read_only.toml");
    Deno.writeTextFileSync(file, READ_ONLY_POLICY);
    return ["--approval-mode=default", `--admin-policy=${file}`];
  },
  editing({ edit, shell, rules }) {
    const commands = shell ? [SHELL] : GIT_COMMANDS.map((command) => `${SHELL}(${command})`);
    const allowed = [...edit ? commands : [], ...rules].map((rule) => `--allowed-tools=${rule}`);
    return [...edit ? ["--approval-mode=auto_edit"] : [], ...allowed];
  },
  read(events) {
    const result = ofType(events, "result").at(-1);
    if (!result) return undefined;
    const calls = new Map(ofType(events, "tool_use").map((call) => [call.tool_id, call]));
    const closing = events.slice(events.findLastIndex(({ type }) => type === "tool_result") + 1);
    const reason = textOf(fieldsOf(result.error).message) ?? "its turn failed";
    return {
      text: closing.filter(({ role }) => role === "assistant").map(({ content }) => content).join(
        "",
      ),
      error: result.status === "success" ? undefined : reason,
      inputTokens: tokensIn([result.stats], "input_tokens"),
      outputTokens: tokensIn([result.stats], "output_tokens"),
      // A tool that would need approval is not offered at all.
      refused: ofType(events, "tool_result")
        .filter(({ error }) =>
          /tool_not_registered|policy_violation/.test(`${fieldsOf(error).type}`)
        )
        .map(({ tool_id }) => fieldsOf(calls.get(tool_id))).map(({ tool_name, parameters }) =>
          refusal(tool_name, parameters, EDITORS)
        ),
    };
  },
};
