import { closestString } from "@std/text";
import * as jsonc from "jsonc-parser";
import * as v from "valibot";
import type { ConfigurableGate } from "../model/config.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { readText } from "../system/files.ts";
import { UserError } from "../system/user_error.ts";
import { type ConfigFile, configSchema } from "./schema.ts";

type Issue = v.BaseIssue<unknown>;
type KeyPath = (string | number)[];

export interface ParsedConfig {
  settings: ConfigFile;
  /** An error that names the file and the line of the key at `path`. */
  mistake(path: KeyPath, what: string): UserError;
}

/** Parses and validates a config file. Throws a {@linkcode UserError} for the first mistake. */
export function readConfigFile(file: string, gates: readonly ConfigurableGate[]): ParsedConfig {
  const text = readText(file, MAX_CONFIG_BYTES);
  if (text === undefined) throw new UserError(`${file}: expected a readable file of at most 1 MB`);
  if (text.includes("\0")) throw new UserError(`${file}: expected UTF-8 text, not UTF-16`);
  const errorAt = (offset: number, what: string) =>
    new UserError(`${file}:${text.slice(0, offset).split(/\r\n?|\n/).length}: ${what}`);

  const errors: jsonc.ParseError[] = [];
  const root = parseTree(text, errors, file);
  if (errors.length) {
    const words = jsonc.printParseErrorCode(errors[0].error).replace(/\B[A-Z]/g, " $&");
    throw errorAt(errors[0].offset, words.toLowerCase());
  }
  if (root && root.type !== "object") throw errorAt(root.offset, "expected an object");
  function mistake(path: KeyPath, what: string): UserError {
    const node = root && jsonc.findNodeAtLocation(root, path);
    return errorAt((node?.parent ?? node)?.offset ?? 0, `"${path.join(".")}": ${what}`);
  }

  const schema = configSchema(gates);
  const result = v.safeParse(schema, root ? jsonc.getNodeValue(root) : {}, { abortEarly: true });
  if (result.success) return { settings: result.output, mistake };
  const { issue, path } = innermost(result.issues[0]);
  if (issue.expected === "never") {
    throw mistake(path, unknownName("key", String(path.at(-1)), keysAt(schema, path.slice(0, -1))));
  }
  if (issue.received === "undefined") throw mistake(path.slice(0, -1), `needs "${path.at(-1)}"`);
  const wrongType = `expected ${
    issue.expected?.replace(/^\((.*)\)$/, "$1")
  }, not ${issue.received}`;
  throw mistake(path, issue.kind === "schema" ? wrongType : issue.message);
}

function parseTree(text: string, errors: jsonc.ParseError[], file: string) {
  try {
    return jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new UserError(`${file}: it is nested too deeply`);
  }
}

export function unknownName(kind: string, name: string, known: string[]): string {
  return `unknown ${kind}. Did you mean "${closestString(name, known)}"?`;
}

/** For a union, the complaint of the alternative that matched furthest. */
function innermost(issue: Issue, above: KeyPath = []): { issue: Issue; path: KeyPath } {
  const path = [...above, ...issue.path?.map(({ key }) => key as string | number) ?? []];
  const deeper = issue.issues?.find((inner) => inner.path);
  return deeper ? innermost(deeper, path) : { issue, path };
}

interface SchemaNode {
  type: string;
  entries?: Record<string, SchemaNode>;
  options?: unknown[];
  wrapped?: SchemaNode;
  item?: SchemaNode;
  value?: SchemaNode;
  rest?: SchemaNode;
}

function keysAt(node: SchemaNode | undefined, path: KeyPath): string[] {
  if (node?.wrapped) return keysAt(node.wrapped, path);
  if (node?.options) return node.options.flatMap((option) => keysAt(option as SchemaNode, path));
  if (!node || !path.length) return Object.keys(node?.entries ?? {});
  return keysAt(node.entries?.[path[0]] ?? node.item ?? node.value ?? node.rest, path.slice(1));
}
