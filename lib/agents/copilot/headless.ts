import { join } from "@std/path";
import { readText } from "../../system/files.ts";
import { decoded, fieldsOf, textOf } from "../../text/fields.ts";
import { GIT_COMMANDS, type Headless, ofType, refusal, tokensIn } from "../common/headless.ts";

const EDITORS = ["create", "edit", "apply_patch"];

export const headless: Headless = {
  instructionFile: ".github/copilot-instructions.md",
  always: (scratch) => [
    "--output-format=json",
    "--no-ask-user",
    `--usage-output-file=${join(scratch, "usage.json")}`,
  ],
  readOnly: () => ["--available-tools=view,grep,rg,glob"],
  editing({ edit, shell, rules }) {
    const commands = shell ? ["shell"] : GIT_COMMANDS.map((command) => `shell(${command})`);
    return [...edit ? ["write", ...commands] : [], ...rules].map((rule) => `--allow-tool=${rule}`);
  },
  read(events, scratch) {
    const result = ofType(events, "result").at(-1);
    if (!result) return undefined;
    const dataOf = (type: string) => ofType(events, type).map(({ data }) => fieldsOf(data));
    const calls = new Map(dataOf("tool.execution_start").map((call) => [call.toolCallId, call]));
    const { modelMetrics } = fieldsOf(decoded(readText(join(scratch, "usage.json"))));
    const usage = Object.values(fieldsOf(modelMetrics)).map((model) => fieldsOf(model).usage);
    return {
      text: textOf(dataOf("assistant.message").at(-1)?.content) ?? "",
      error: result.exitCode ? textOf(dataOf("session.error").at(-1)?.message) : undefined,
      inputTokens: tokensIn(usage, "inputTokens"),
      outputTokens: tokensIn(usage, "outputTokens"),
      refused: dataOf("tool.execution_complete")
        .filter(({ error }) => /^Permission denied/.test(`${fieldsOf(error).message}`))
        .map(({ toolCallId }) => fieldsOf(calls.get(toolCallId))).map((call) =>
          refusal(call.toolName, call.arguments, EDITORS)
        ),
    };
  },
};
