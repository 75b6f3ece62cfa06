import { join } from "@std/path";
import { closestString, levenshteinDistance } from "@std/text";
import * as jsonc from "jsonc-parser";
import * as v from "valibot";
import type {
  Config,
  ConfigurableGate,
  GateOptions,
  GateSetting,
  Severity,
} from "../model/config.ts";
import { MAX_CONFIG_BYTES, MAX_FILE_BYTES } from "../model/limits.ts";
import type { Project } from "../model/project.ts";
import { listFolder, readText } from "../system/files.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { type ConfigFile, configSchema, USER_ONLY_KEYS } from "./schema.ts";

type Issue = v.BaseIssue<unknown>;
type KeyPath = (string | number)[];

interface ParsedConfig {
  settings: ConfigFile;
  /** An error that names the file and the line of the key at `path`. */
  mistake(path: KeyPath, what: string): UserError;
}

/** Merges `file` into `config`, or else adds what is wrong with it to `config.problems`. */
export function applyConfigFile(
  config: Config,
  file: string,
  gates: readonly ConfigurableGate[],
  /** Undefined for the user's own file. */
  project: Project | undefined,
  text?: string,
): void {
  try {
    const parsed = readConfigFile(file, gates, text);
    const personal = project && USER_ONLY_KEYS.find((key) => key in parsed.settings);
    if (personal) throw parsed.mistake([personal], "can be set only in the user's own config");
    checkGateNames(parsed, gates.map(({ id }) => id), project);
    merge(config, parsed.settings);
    config.sources.push(file);
  } catch (error) {
    const message = messageOf(error);
    config.problems.push(message.startsWith(file) ? message : `${file}: ${message}`);
  }
}

function checkGateNames({ settings, mistake }: ParsedConfig, ids: string[], project?: Project) {
  for (const name of Object.keys(settings.hooks?.builtin ?? {})) {
    if (ids.includes(gateIdOf(name))) continue;
    throw mistake(["hooks", "builtin", name], unknownName("gate", name, ids));
  }
  for (const name of Object.keys(settings.gates ?? {})) {
    if (ids.includes(name) || mayBeOwnGate(name, ids, project)) continue;
    throw mistake(["gates", name], unknownName("gate", name, ids));
  }
}

/** The ids of a project's own gates are known only by running them. */
function mayBeOwnGate(name: string, ids: string[], project?: Project): boolean {
  const misspelt = ids.some((id) => levenshteinDistance(id, name) <= 2);
  if (!project) return !misspelt;
  return [".gate/gates", ".paw/gates"].map((folder) => join(project.root, folder)).some((folder) =>
    listFolder(folder).some((file) =>
      !misspelt ||
      `${file.name} ${readText(join(folder, file.name), MAX_FILE_BYTES)}`.includes(name)
    )
  );
}

function merge(config: Config, file: ConfigFile): void {
  for (const [name, check] of Object.entries(file.checks ?? {})) {
    const setting = typeof check === "string" ? { run: check } : check;
    config.checks[name] = setting && { ...config.checks[name] || {}, ...setting };
  }
  const builtIn = Object.entries(file.hooks?.builtin ?? {})
    .map(([name, enabled]) => [gateIdOf(name), enabled] as const);
  for (const [id, value] of [...builtIn, ...Object.entries(file.gates ?? {})]) {
    config.gates[id] = mergeGate(config.gates[id], value as GateValue);
  }
  Object.assign(config.stop, file.stop);
  Object.assign(config.format, file.format, { use: { ...config.format.use, ...file.format?.use } });
  Object.assign(config.runners, file.runners);
  config.stopScripts.push(...file.hooks?.Stop ?? []);
  config.notify = file.notify ?? config.notify;
  const { telemetry } = file;
  if (typeof telemetry === "boolean") config.telemetry.enabled = telemetry;
  else Object.assign(config.telemetry, telemetry);
  Object.assign(config.memory, file.memory);
}

type GateValue = boolean | Severity | GateOptions & { severity?: Severity };

function mergeGate(earlier: GateSetting | undefined, value: GateValue): GateSetting {
  if (typeof value === "boolean") return { ...earlier, enabled: value };
  if (typeof value === "string") return { ...earlier, enabled: true, severity: value };
  const { severity = earlier?.severity, ...options } = value;
  return { enabled: true, severity, options: { ...earlier?.options, ...options } };
}

/** codetyper's name for `require-tests` is `require-tests-on-stop`. */
function gateIdOf(builtInName: string): string {
  return builtInName.replace(/-on-stop$/, "");
}

/** Parses and validates a config file. Throws a {@linkcode UserError} for the first mistake. */
export function readConfigFile(
  file: string,
  gates: readonly ConfigurableGate[],
  text = readText(file, MAX_CONFIG_BYTES),
): ParsedConfig {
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
  const expected = issue.expected?.replace(/^\((.*)\)$/, "$1");
  const wrongType = `expected ${expected}, not ${issue.received}`;
  throw mistake(path, issue.kind === "schema" ? wrongType : issue.message);
}

function parseTree(text: string, errors: jsonc.ParseError[], file: string) {
  try {
    return jsonc.parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  } catch {
    throw new UserError(`${file}: it is nested too deeply`);
  }
}

function unknownName(kind: string, name: string, known: string[]): string {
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
