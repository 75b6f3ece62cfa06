import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { shellQuote } from "../../lib/text/shell_quote.ts";
import { testWith, tool } from "../support/tools.ts";
import { committedOwnWork, DESTROYERS, ownWorkIn, projectWithOwnWork } from "./_own_work.ts";
import { play } from "./_phases.ts";

const SEEDED = { seed: 20, numRuns: Number(Deno.env.get("GATE_TEST_RUNS") ?? 4) };
const KILL = 'kill -KILL "$(cat ../pid)"; exit';
const FINISH = "echo x >> t1.txt; git add t1.txt; git commit -qm 'feat(01-01): t1'";

/** Git, except that it kills gate once it has been called as often as `countdown` says. */
const COUNTING_GIT = `#!/bin/sh
file="$HOME/countdown"
if [ -f "$file" ] && read left < "$file"; then
  [ "$left" = 0 ] && rm "$file" && kill -KILL "$(cat "$HOME/../pid")" && exit 1
  echo $((left - 1)) > "$file"
fi
exec ${shellQuote(tool("git") ?? "git")} "$@"
`;

/** What one executor does, and where gate is killed: after a command, amid its repairs, or not. */
const executor = fc.record({
  commands: fc.array(fc.constantFrom(...DESTROYERS), { minLength: 1, maxLength: 5, size: "max" }),
  kill: fc.oneof(
    fc.record({ afterCommand: fc.nat(5) }),
    fc.record({ atGitCall: fc.nat(60) }),
    fc.constant({}),
  ),
});

testWith(
  ["claude"],
  "whatever executors run, and wherever gate is killed, nothing of the person's is lost or committed",
  async () => {
    let kills = 0;
    const holds = fc.asyncProperty(
      fc.array(executor, { minLength: 1, maxLength: 3 }),
      async (executors) => {
        await using box = await projectWithOwnWork();
        const before = await ownWorkIn(box);
        Deno.removeSync(box.path("../bin/git"));
        box.write({ "../bin/git": COUNTING_GIT });
        const scripts = executors.map(({ commands, kill }) => {
          const steps = [...commands, FINISH];
          if ("afterCommand" in kill) steps.splice(kill.afterCommand + 1, 0, KILL);
          if ("atGitCall" in kill) steps.push(`echo ${kill.atGitCall} > ~/countdown`);
          return steps.join("\n");
        });
        const next = () => scripts.shift() ?? FINISH;
        await using run = play(box, { executor: next, fixer: next });

        let [code, output] = [1, ""];
        for (let runs = 0; code && runs <= 2 * executors.length; runs++) {
          const child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], {
            env: run.env,
          });
          box.write({ "../pid": String(child.pid) });
          await child.stdin.close();
          const ended = await child.output();
          code = ended.code;
          if (ended.signal) kills++;
          output += [ended.stdout, ended.stderr].map((bytes) => new TextDecoder().decode(bytes))
            .join("");
        }
        await box.sh("rm -f ~/countdown");
        assertEquals(code, 0, output);
        assertEquals(await ownWorkIn(box, "stray|stashed"), before, output);
        assertEquals(await committedOwnWork(box), "", output);
      },
    );
    await fc.assert(holds, { ...SEEDED, endOnFailure: true, includeErrorInReport: true });
    assert(kills > 0);
  },
);
