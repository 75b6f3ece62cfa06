import { join } from "@std/path";
import { UserError } from "../../system/user_error.ts";
import { fieldsOf, listOf, textOf } from "../../text/fields.ts";
import { type Headless, ofType, refusal, tokensIn } from "../common/headless.ts";

export const headless: Headless = {
  instructionFile: "AGENTS.md",
  always: () => ["exec", "--json", "--ephemeral"],
  readOnly(schema, scratch) {
    const file = join(scratch, "schema.json");
    Deno.writeTextFileSync(file, JSON.stringify(schema));
    return ["--sandbox=read-only", '--config=approval_policy="never"', `--output-schema=${file}`];
  },
  editing({ edit, rules }, gitFolders) {
    if (rules.length) {
      throw new UserError(`Codex has no rule "${rules[0]}": --allow takes edit or shell for it`);
    }
    // Codex's sandbox keeps git's folder read-only unless that is named.
    return edit ? ["--sandbox=workspace-write", ...gitFolders.map((f) => `--add-dir=${f}`)] : [];
  },
  read(events) {
    const [turns, failures] = ["turn.completed", "turn.failed"].map((type) => ofType(events, type));
    if (!turns.length && !failures.length) return undefined;
    const items = ofType(events, "item.completed").map(({ item }) => fieldsOf(item));
    const unwritten = ofType(items, "file_change").filter(({ status }) => status !== "completed")
      .flatMap(({ changes }) => listOf(changes));
    const usage = turns.map(({ usage }) => usage);
    return {
      text: textOf(ofType(items, "agent_message").at(-1)?.text) ?? "",
      error: failures.map(({ error }) => textOf(fieldsOf(error).message) ?? "its turn failed")[0],
      inputTokens: tokensIn(usage, "input_tokens"),
      outputTokens: tokensIn(usage, "output_tokens"),
      refused: unwritten.map((change) => refusal("apply_patch", change, ["apply_patch"])),
    };
  },
};
