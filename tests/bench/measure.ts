import { table } from "../../lib/commands/cli/table.ts";

/**
 * Times contenders in turn, round after round, so that a busy moment hits them all. A contender is
 * `{name, command, input, env, prepare, verify}`: `command` is shell text, as an agent runs a hook,
 * `prepare(round)` is not timed, and `verify(result, round)` throws unless the job was done.
 * It runs in `box`, or in the sandbox that it gives as `home`. Gives each name's `{median, p95}`
 * in milliseconds.
 */
export async function race(box, contenders, rounds) {
  const samples = contenders.map(() => []);
  const warmUp = rounds > 10 ? 3 : 1;
  for (let round = 0; round < warmUp + rounds; round++) {
    for (let turn = 0; turn < contenders.length; turn++) {
      const index = (turn + round) % contenders.length;
      const { name, command, input, env, prepare, verify, home = box } = contenders[index];
      const prepared = await prepare?.(round);
      const startedAt = performance.now();
      const result = await home.run(["/bin/sh", "-c", command], { input: input ?? prepared, env });
      if (round >= warmUp) samples[index].push(performance.now() - startedAt);
      try {
        await verify(result, round);
      } catch (cause) {
        throw new Error(`${name} did not do the job: ${JSON.stringify(result)}`, { cause });
      }
    }
  }
  return Object.fromEntries(contenders.map(({ name }, index) => {
    const sorted = samples[index].sort((a, b) => a - b);
    const at = (share) => sorted[Math.ceil(share * sorted.length) - 1];
    return [name, { median: at(0.5), p95: at(0.95) }];
  }));
}

/** `targets` maps each target's wording to whether the medians met it. */
export function report(title, times, targets = {}) {
  const rows = Object.entries(times).map(([name, { median, p95 }]) => [
    name,
    median.toFixed(1),
    p95.toFixed(1),
    times.gate && name !== "gate" ? `${(median / times.gate.median).toFixed(2)}x` : "",
  ]);
  const heading = ["", "median ms", "p95 ms", times.gate ? "÷ gate" : ""];
  console.log(`\n${title}\n${table([heading, ...rows], { alignRight: [1, 2, 3] })}`);
  for (const [target, met] of Object.entries(targets)) {
    console.log(`  ${met ? "met" : "MISSED"}: ${target}`);
  }
}

/** How many times as long as gate the peer took. */
export function lead(times, peer) {
  return times[peer].median / times.gate.median;
}
