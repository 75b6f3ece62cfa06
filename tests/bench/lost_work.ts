// The lost-work guard beside cc-safety-net: what each stops, and how long each takes.
import { assertEquals } from "@std/assert";
import { table } from "../../lib/commands/cli/table.ts";
import { lostBy, mustBeDenied, scenarios, setUp } from "../gates/_lost_work_cases.ts";
import { tool } from "../support/tools.ts";
import { installedIn } from "./fixtures.ts";
import { lead, race, report } from "./measure.ts";

const peer = () => `${tool("cc-safety-net")} hook --coding-cli`;
const isDenial = ({ stdout }) => stdout.includes('"permissionDecision":"deny"');

/** The property test's generated commands, each really run to see what it loses. */
export async function losses() {
  const results = [];
  for (const scenario of await scenarios(19, 300)) {
    const { box: made, agent } = await setUp(scenario);
    await using box = made;
    const { command } = scenario;
    const input = agent.payload("PreToolUse", { tool_name: "Bash", tool_input: { command } });
    const theirs = isDenial(await box.run(["sh", "-c", peer()], { input }));
    const ours = !!(await agent.before("Bash", { command })).deny;
    const lost = await lostBy(box, command);
    const kind = mustBeDenied(command, lost) ? "loss" : lost.length ? "meant" : "harmless";
    results.push({ kind, "gate": ours, "cc-safety-net": theirs });
  }
  const rows = ["gate", "cc-safety-net"].map((name) => [
    name,
    ...["loss", "harmless", "meant"].map((kind) => {
      const some = results.filter((result) => result.kind === kind);
      return `${some.filter((result) => result[name]).length} of ${some.length}`;
    }),
  ]);
  const heading = ["Denied", "the person's work lost", "nothing lost", "own work, or by name"];
  console.log(`\n${table([heading, ...rows])}`);
}

export async function judged() {
  for (const files of [0, 100_000]) {
    await using box = await installedIn({ "src/a.js": "a\n" });
    for (let index = 0; index < files; index++) {
      box.write({ [`many/${index % 1000}/${index}.txt`]: "x" });
    }
    // Git reads a file again if it is as new as the index.
    await box.sh("find . -path ./.git -prune -o -type f -exec touch -t 202001010000 {} +");
    await box.commit();
    box.write({ "src/a.js": "mine\n", "notes.md": "mine\n" });
    const agent = box.session();
    await agent.prompt();
    await agent.write("own/b.js", "own\n");
    const commands = {
      "git reset --hard": true,
      "git clean -fd": true,
      "rm -rf src": true,
      "git clean -fd own": false,
    };
    for (const [command, isDenied] of Object.entries(commands)) {
      const input = agent.payload("PreToolUse", { tool_name: "Bash", tool_input: { command } });
      const verify = (result) => assertEquals(isDenial(result), isDenied);
      const times = await race(box, [
        { name: "gate", command: box.hook("PreToolUse"), input, verify },
        {
          name: "cc-safety-net",
          command: peer(),
          input,
          verify: ({ code }) => assertEquals(code, 0),
        },
      ], files ? 11 : 40);
      const target = files
        ? { "under 500 ms": times.gate.median < 500 }
        : { "2x cc-safety-net": lead(times, "cc-safety-net") >= 2 };
      report(
        `${command}, ${isDenied ? "denied" : "saved first"}, ${files + 1} files`,
        times,
        target,
      );
    }
  }
}
