import { dirname, join, relative, resolve } from "@std/path";
import { isCache, isInstalled } from "../../catalog/paths.ts";
import { dropIgnored, exemptPaths } from "../../config/drop_ignored.ts";
import { MAX_FILE_BYTES, MAX_MESSAGE_CHARS } from "../../model/limits.ts";
import type { Project } from "../../model/project.ts";
import { readText, statOf } from "../../system/files.ts";
import { nameFor } from "../../system/hash.ts";
import { describeFinding, describeFindings } from "../../text/findings.ts";
import { maskSecrets } from "../../text/mask_secrets.ts";
import { clip, counted, listed } from "../../text/wording.ts";
import type { GateRequest } from "../child/protocol.ts";

/** A finding of one of the project's own gates. */
export interface GateFinding {
  gate: string;
  /** The file that holds the gate. */
  source: string;
  file: string;
  line?: number;
  rule?: string;
  message: string;
  fix?: string;
  critical: boolean;
  /** Editing the file cannot fix it. */
  indirect?: boolean;
  /** The essence of its line, by which it is known again when it has moved. */
  code?: string;
  /** The same for the lines around it, which tell equal lines apart. */
  around?: string;
}

const MAX_TEXT_CHARS = 500;
/** Leaves room for the words around a list, and for a second list. */
const MAX_LIST_CHARS = MAX_MESSAGE_CHARS / 3;

/** The findings in a GateResult. Throws when `result` is none, which must not pass for clean. */
export function readResult(
  result: unknown,
  gate: { id: string; path: string; severity?: string; setSeverity?: string },
  { rootDir, files, mode }: GateRequest,
): GateFinding[] {
  const { findings, passed, severity = gate.severity } = Object(result);
  if (!Array.isArray(findings) && passed !== true) {
    throw new Error("expected a result with a list of `findings`");
  }
  if (passed === false && !findings.length) throw new Error("it failed, but gave no findings");
  const critical = isCritical(gate.setSeverity ?? severity);
  const text = (value: unknown) => value ? clip(String(value), MAX_TEXT_CHARS) : undefined;
  const sources = new Map<string, string[]>();
  const linesOf = (file: string) => {
    if (!sources.has(file)) {
      sources.set(file, essenceOf(readText(join(rootDir, file), MAX_FILE_BYTES)));
    }
    return sources.get(file)!;
  };
  return (Array.isArray(findings) ? findings : []).map((entry): GateFinding => {
    const found = typeof entry === "string" ? { message: entry } : Object(entry);
    const named = String(found.file || (mode === "full" ? "." : files[0]));
    const file = relative(rootDir, resolve(rootDir, named)) || ".";
    const line = Number(found.line) >= 1 ? Math.floor(found.line) : undefined;
    return {
      gate: gate.id,
      source: gate.path,
      file,
      line,
      rule: text(found.rule),
      message: text(String(found.message ?? "").replaceAll(`${rootDir}/`, "")) ?? "Not allowed",
      fix: text(found.suggestion),
      critical,
      indirect: found.indirectFix === true || undefined,
      ...line && {
        code: linesOf(file)[line - 1],
        around: nameFor(`${linesOf(file)[line - 2]}\n${linesOf(file)[line]}`),
      },
    };
  });
}

/** Only a severity that is known to be mild lets a finding pass, so `error` is critical. */
export function isCritical(severity: unknown): boolean {
  return !/^(warn(ing)?|info)$/i.test(String(severity));
}

/** The lines of a text, less the spaces, quotes and separators that a formatter may change. */
export function essenceOf(text?: string | null): string[] {
  return text?.split("\n").map((line) =>
    maskSecrets(line).replace(/[\s'"`;,()]/g, "").slice(0, 200)
  ) ?? [];
}

/** Whether a folder of this name holds nothing of the project's own. */
export function isUngated(name: string): boolean {
  return name === ".." || name === ".git" || isInstalled(name) || isCache(`${name}/`);
}

/** A test for the root-relative paths that the project's gates are given. */
export async function gatedPaths(project: Project): Promise<(path: string) => boolean> {
  const exempt = await exemptPaths(project);
  return (path) => {
    if (exempt(path) || dirname(path).split("/").some(isUngated)) return false;
    const stat = statOf(join(project.root, path));
    return stat !== undefined && stat.isFile && stat.size <= MAX_FILE_BYTES;
  };
}

/** The findings, of any gates, that no ignore file or directive covers. */
export async function unignored<F extends GateFinding>(project: Project, findings: F[]) {
  const byGate = [...Map.groupBy(findings, ({ gate }) => gate)];
  return (await Promise.all(byGate.map(([gate, all]) => dropIgnored(project, gate, all)))).flat();
}

/** The first few findings of each gate, and a count of the rest. */
export function listFindings(findings: GateFinding[]): string {
  return describeFindings(findings.map(labelled), Math.floor(MAX_LIST_CHARS)) ?? "";
}

export function describeGateFinding(finding: GateFinding): string {
  return describeFinding(labelled(finding));
}

/** One line, for the log and the person. */
export function summariseViolations(findings: GateFinding[]): string {
  const places = findings.map((found) => describeGateFinding({ ...found, fix: "" }));
  return `${counted(findings.length, "violation")}: ${listed(places, 3, "; ")}`;
}

function labelled(finding: GateFinding) {
  return { ...finding, rule: [finding.gate, finding.rule].filter(Boolean).join(":") };
}
