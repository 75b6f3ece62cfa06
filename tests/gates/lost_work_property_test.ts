import { assert } from "@std/assert";
import { lostBy, mustBeDenied, scenarios, setUp, workIn } from "./_lost_work_cases.ts";

const SEED = Number(Deno.env.get("SEED") ?? 19);
const CASES = Number(Deno.env.get("CASES") ?? 40);

/** The checksum, mode and name of each file that holds some work. */
async function filesIn(box) {
  const listing = await box.sh(`grep -rlZ WORK- --exclude-dir=.git . ../tree 2>/dev/null |
    xargs -0r sh -c 'for f; do echo "$(cksum < "$f") $(ls -l "$f" | cut -c1-10) $f\t$(xargs < "$f")"; done' sh`);
  return listing.split("\n").filter(Boolean);
}

/** What is wrong with gate's handling of one scenario, if anything. */
async function play(scenario) {
  const { box: made, agent } = await setUp(scenario);
  await using box = made;
  const { command } = scenario;
  const files = await filesIn(box);
  const { deny, notice } = await agent.before("Bash", { command });
  const lost = await lostBy(box, command);
  if (notice || !!deny !== mustBeDenied(command, lost)) return { wrong: { deny, notice, lost } };
  if (deny || !lost.length) return { denied: !!deny };

  // A version that was only staged has a save of its own.
  const stagedId = (await box.gate(["restore"])).stdout.match(/^(\w+) .* as staged /m)?.[1];
  const back = new Set();
  for (const id of stagedId ? [stagedId, "last"] : ["last"]) {
    await box.gate(["restore", id]);
    for (const token of await workIn(box)) back.add(token);
  }
  const now = await filesIn(box);
  const missing = [
    ...lost.filter((token) => !back.has(token)),
    ...files.filter((line) =>
      lost.some((token) => line.includes(`${token}-`)) && !now.includes(line)
    ),
  ];
  if (await box.sh(`grep -rl BUILT ${box.state} || true`)) missing.push("build output was saved");
  return missing.length ? { wrong: { missing } } : { restored: true };
}

Deno.test("exactly the commands that lose other people's work are denied, and the rest can be undone", async () => {
  const results = [];
  for (const scenario of await scenarios(SEED, CASES)) {
    results.push({ scenario, ...await play(scenario) });
  }
  const wrong = results.filter(({ wrong }) => wrong).map((result) => JSON.stringify(result));
  assert(!wrong.length, wrong.join("\n"));
  const [denied, restored] = ["denied", "restored"].map((key) =>
    results.filter((r) => r[key]).length
  );
  console.log(`${CASES} commands: ${denied} denied, ${restored} restored`);
  assert(denied > 0 && restored > 0);
});
