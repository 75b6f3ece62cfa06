import { maskSecrets } from "../../text/mask_secrets.ts";
import { pairUp, unpaired } from "../../text/pair_up.ts";
import type { GateFinding } from "./findings.ts";

/**
 * Two findings are the same when gate, rule, file and the text of the line agree, and the message
 * but for its numbers. A measurement, such as a file's length, is the same on any line.
 */
const IDENTITIES = [samePlace, sameCode, sameMeasurement];

/** Pairs each finding with the one among `earlier` that it is, though its line may have moved. */
export function matchFindings<F extends GateFinding>(findings: GateFinding[], earlier: F[]) {
  return pairUp(findings, earlier, IDENTITIES);
}

/** The findings that have no partner among `earlier`. */
export function without<F extends GateFinding>(findings: F[], earlier: GateFinding[]): F[] {
  return unpaired(findings, earlier, IDENTITIES);
}

/** Stored findings are masked, so fresh ones are compared in that form too. */
function kindOf({ gate, rule, file, message }: GateFinding): string {
  return [gate, rule, file, maskSecrets(message).replace(/\d+/g, "#")].join("\0");
}

function sameCode(finding: GateFinding): string {
  return `${kindOf(finding)}\0${maskSecrets(finding.code ?? "")}`;
}

function samePlace(finding: GateFinding): string {
  return `${sameCode(finding)}\0${finding.around}`;
}

/** A measurement sits on no line, on the first, or on the one whose number it states. */
function sameMeasurement(finding: GateFinding): string | undefined {
  const { line = 1, message, code = "" } = finding;
  const numbers = message.match(/\d+/g)?.filter((number) => !code.includes(number)) ?? [];
  const measures = line === 1 ? numbers.length > 0 : numbers.some((n) => Math.abs(+n - line) <= 1);
  return measures ? kindOf(finding) : undefined;
}
