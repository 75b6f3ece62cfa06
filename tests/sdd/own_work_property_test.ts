import { assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { testWith } from "../support/tools.ts";
import { committedOwnWork, DESTROYERS, ownWorkIn, projectWithOwnWork } from "./_own_work.ts";
import { play } from "./_phases.ts";

const SEEDED = { seed: 20, numRuns: Number(Deno.env.get("GATE_TEST_RUNS") ?? 5) };
const KILL = 'kill -KILL "$(cat ../pid)"; exit';
const FINISH = "echo x >> t1.txt; git add t1.txt; git commit -qm 'feat(01-01): t1'";

/** What one executor does, and after which of its commands gate is killed, if at all. */
const executor = fc.record({
  commands: fc.array(fc.constantFrom(...DESTROYERS), { minLength: 1, maxLength: 5, size: "max" }),
  killedAfter: fc.option(fc.nat(5), { freq: 2 }),
});

testWith(
  ["claude"],
  "whatever executors run, and wherever gate is killed, nothing of the person's is lost or committed",
  async () => {
    const holds = fc.asyncProperty(
      fc.array(executor, { minLength: 1, maxLength: 3 }),
      async (executors) => {
        await using box = await projectWithOwnWork();
        const before = await ownWorkIn(box);
        const scripts = executors.map(({ commands, killedAfter }) => {
          const steps = [...commands, FINISH];
          if (killedAfter !== null) steps.splice(killedAfter + 1, 0, KILL);
          return steps.join("\n");
        });
        const next = () => scripts.shift() ?? FINISH;
        await using run = play(box, { executor: next, fixer: next });

        let [code, output] = [1, ""];
        for (let runs = 0; code && runs <= executors.length; runs++) {
          const child = box.spawn([...box.gateCommand, "sdd", "1", "--allow", "shell"], {
            env: run.env,
          });
          box.write({ "../pid": String(child.pid) });
          await child.stdin.close();
          const ended = await child.output();
          code = ended.code;
          output += [ended.stdout, ended.stderr].map((bytes) => new TextDecoder().decode(bytes))
            .join("");
        }
        assertEquals(code, 0, output);
        assertEquals(await ownWorkIn(box, "stray|stashed"), before, output);
        assertEquals(await committedOwnWork(box), "", output);
      },
    );
    await fc.assert(holds, { ...SEEDED, endOnFailure: true, includeErrorInReport: true });
  },
);
