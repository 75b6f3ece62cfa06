import { join } from "@std/path";
import { MAX_MESSAGE_CHARS } from "../../model/limits.ts";
import { describeFinding, describeFindings } from "../../text/findings.ts";
import { counted, listed } from "../../text/wording.ts";
import type { GateFinding } from "../gates/read_result.ts";
import type { Standing, Violation } from "./store.ts";

/** Leaves room for the words around a list, and for a second list. */
const MAX_LIST_CHARS = MAX_MESSAGE_CHARS / 3;

/** The first few of each gate, and a count of the rest. */
export function listFindings(findings: GateFinding[]): string {
  return describeFindings(findings.map(labelled), Math.floor(MAX_LIST_CHARS)) ?? "";
}

export function describeGateFinding(finding: GateFinding): string {
  return describeFinding(labelled(finding));
}

/** One line, for the log and the person. */
export function summarise(findings: GateFinding[]): string {
  const places = findings.map((found) => describeGateFinding({ ...found, fix: "" }));
  return `${counted(findings.length, "violation")}: ${listed(places, 3, "; ")}`;
}

/** The records' violations, with absolute paths for those outside the project at `root`. */
export function violationsOf(records: Standing[], root: string): Violation[] {
  return records.flatMap((record) =>
    record.root === root
      ? record.violations
      : record.violations.map((one) => ({ ...one, file: join(record.root, one.file) }))
  );
}

function labelled(finding: GateFinding) {
  return { ...finding, rule: [finding.gate, finding.rule].filter(Boolean).join(":") };
}
