import { type Node, parse, type ParseError, printParseErrorCode } from "jsonc-parser";
import { MAX_FILE_BYTES } from "../../model/limits.ts";
import { exactText, linkStatOf, orUndefined, readText, statOf } from "../../system/files.ts";
import { messageOf, UserError } from "../../system/user_error.ts";
import { type Fields, fieldsOf } from "../../text/fields.ts";
import { nodeAt } from "../../text/json_text.ts";
import { parseToml } from "../../text/toml.ts";
import type { AgentSetup } from "../common/setup.ts";
import { jsonInBridge } from "./_bridge_file.ts";

/** The text with any byte order mark; undefined for an absent file. Throws if it is unusable. */
export function readSettingsText(path: string): string | undefined {
  if (!linkStatOf(path)) return undefined;
  const stat = statOf(path);
  if (!stat) throw new UserError("it is a link to a file that does not exist");
  if (!stat.isFile) throw new UserError("it is not a regular file");
  if (stat.size > MAX_FILE_BYTES) throw new UserError(`it is over ${MAX_FILE_BYTES / 2 ** 20} MB`);
  try {
    return exactText(Deno.readFileSync(path));
  } catch (error) {
    throw new UserError(error instanceof TypeError ? "it is not UTF-8" : messageOf(error));
  }
}

/** As much of the settings as can be read, whatever the agent would make of them. */
export function parseSettings(text: string): Fields {
  return fieldsOf(orUndefined(() => parse(text, [], { allowTrailingComma: true })));
}

/** Why gate cannot edit the text. Without `agent`, all that any agent takes is fine. */
export function syntaxProblem(source: string, agent?: AgentSetup): string | undefined {
  const { comments, byteOrderMark } = agent
    ? agent.tolerates ?? {}
    : { comments: true, byteOrderMark: true };
  const text = source.replace(/^\uFEFF/, " ");
  if (!text.trim()) return undefined;
  if (text !== source && !byteOrderMark) return "line 1 starts with a byte order mark";
  const lineOf = (offset: number) => `line ${text.slice(0, offset).split("\n").length}`;
  const errors: ParseError[] = [];
  parse(text, errors, { disallowComments: !comments, allowTrailingComma: !agent });
  if (errors.length) return `${lineOf(errors[0].offset)} ${describeError(errors[0], text)}`;

  const hooks = nodeAt(text, ["hooks"]);
  const lists = hooks?.type === "object" ? hooks.children ?? [] : [];
  const expected: [Node | undefined, string, string][] = [
    [nodeAt(text, []), "object", "the settings"],
    [hooks, "object", '"hooks"'],
    ...lists.flatMap(({ children: [key, list] = [] }): typeof expected =>
      isEventName(key.value) ? [[list, "array", `"${key.value}"`]] : []
    ),
  ];
  const [node, type, what] = expected.find(([node, type]) => node && node.type !== type) ?? [];
  return node && `${lineOf(node.offset)}: ${what} must be an ${type}`;
}

/** Gemini CLI has kept switches among the events. */
function isEventName(key: string): boolean {
  return !["enabled", "disabled", "notifications"].includes(key);
}

function describeError({ error, offset }: ParseError, text: string): string {
  const code = printParseErrorCode(error);
  if (code === "InvalidCommentToken") return "has a comment, which the agent does not accept";
  if (/[\]}]/.test(text[offset] ?? "") && text.slice(0, offset).trimEnd().endsWith(",")) {
    return "follows a trailing comma, which the agent does not accept";
  }
  return `is not valid JSON (${code.replace(/\B[A-Z]/g, " $&").toLowerCase()})`;
}

export function readSettings(path: string, text = readText(path) ?? ""): Fields {
  if (path.endsWith(".toml")) return parseToml(text);
  return parseSettings(path.endsWith(".js") ? jsonInBridge(text) : text);
}

/** Why the agent would ignore a file of hooks, with all that is in it. */
export function reasonsToDrop(agent: AgentSetup, text: string): string[] {
  if (agent.bridge) return [];
  const problem = syntaxProblem(text, agent);
  return problem ? [problem] : agent.faults?.(parseSettings(text)) ?? [];
}
