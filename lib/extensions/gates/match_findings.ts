import type { GateFinding } from "./read_result.ts";

/**
 * Pairs each finding with the one among `earlier` that it is, though its line may have moved.
 * Two are the same when gate, rule, file and the text of the line agree, and the message but for
 * its numbers. A measurement, such as a file's length, is the same on any line.
 */
export function matchFindings<Earlier extends GateFinding>(
  findings: readonly GateFinding[],
  earlier: readonly Earlier[],
): Map<GateFinding, Earlier> {
  const pairs = new Map<GateFinding, Earlier>();
  for (const keyOf of [samePlace, sameCode, sameMeasurement]) {
    const taken = new Set(pairs.values());
    const free = Map.groupBy(earlier.filter((one) => !taken.has(one)).reverse(), keyOf);
    for (const finding of findings.filter((one) => !pairs.has(one))) {
      const key = keyOf(finding);
      const partner = key && free.get(key)?.pop();
      if (partner) pairs.set(finding, partner);
    }
  }
  return pairs;
}

/** The findings that have no partner among `earlier`. */
export function without<F extends GateFinding>(
  findings: F[],
  earlier: readonly GateFinding[],
): F[] {
  const pairs = matchFindings(findings, earlier);
  return findings.filter((finding) => !pairs.has(finding));
}

function kindOf({ gate, rule, file, message }: GateFinding): string {
  return [gate, rule, file, message.replace(/\d+/g, "#")].join("\0");
}

function sameCode(finding: GateFinding): string {
  return `${kindOf(finding)}\0${finding.code}`;
}

function samePlace(finding: GateFinding): string {
  return `${sameCode(finding)}\0${finding.around}`;
}

/** Such a finding sits on no line, on the first, or on the one whose number it states. */
function sameMeasurement(finding: GateFinding): string | undefined {
  const { line = 1, message, code = "" } = finding;
  const numbers = message.match(/\d+/g)?.filter((number) => !code.includes(number)) ?? [];
  const measures = line === 1 ? numbers.length > 0 : numbers.some((n) => Math.abs(+n - line) <= 1);
  return measures ? kindOf(finding) : undefined;
}
