// Gate beside the programs that do the same job.
import { assert, assertEquals, assertObjectMatch, assertStringIncludes } from "@std/assert";
import { delay } from "@std/async/delay";
import { tool } from "../support/tools.ts";
import { eventually } from "../support/waiting.ts";
import {
  EMPTY_BINARY,
  functions,
  installedIn,
  largeSource,
  LEFTHOOK,
  singlePackage,
  untidyEdits,
  withPrettier,
  workspace,
} from "./fixtures.ts";
import { lead, race, report } from "./measure.ts";

const succeeds = ({ code }) => assertEquals(code, 0);
const silent = (result) => assertEquals(result, { code: 0, stdout: "", stderr: "" });
const EMPTY = { name: "empty Deno binary", command: EMPTY_BINARY, verify: silent };
const STOP_SCRIPT = {
  name: "stop script",
  command: "npm test --silent && npm run lint --silent && npm run typecheck --silent",
  verify: ({ code, stdout }) => assert(code === 0 && /\d+ passed/.test(stdout)),
};

export async function guard() {
  await using box = await installedIn({});
  await box.sh(
    "git init -q --bare ../origin.git; git remote add origin ../origin.git; git push -qu origin main",
  );
  const agent = box.session();
  await agent.prompt();
  function both(command, verify) {
    const input = agent.payload("PreToolUse", { tool_name: "Bash", tool_input: { command } });
    return [
      { name: "gate", command: box.hook("PreToolUse"), input, verify },
      {
        name: "cc-safety-net",
        command: `${tool("cc-safety-net")} hook --coding-cli`,
        input,
        verify,
      },
    ];
  }

  for (const command of ["ls -la src | head", "git status --short && git diff > /dev/null"]) {
    const times = await race(box, [...both(command, silent), EMPTY], 100);
    report(`Before a harmless command: ${command}`, times, {
      "2x cc-safety-net": lead(times, "cc-safety-net") >= 2,
      "at most 1.25x the empty binary": lead(times, EMPTY.name) >= 1 / 1.25,
    });
  }
  const denies = ({ stdout }) => assertStringIncludes(stdout, '"permissionDecision":"deny"');
  const times = await race(box, both("git push --force origin main", denies), 100);
  report("Before a denied push", times, { "2x cc-safety-net": lead(times, "cc-safety-net") >= 2 });
}

export async function format() {
  const small = await raceEdit("src/edited.ts", functions(10), 40, { lefthook: true });
  report("After an edit: 100 lines of TypeScript", small, {
    "3x prettier --write": lead(small, "prettier --write") >= 3,
    "3x lefthook": lead(small, "lefthook") >= 3,
    "no slower than prettierd": lead(small, "prettierd") >= 1,
  });

  const large = await raceEdit("src/edited.js", largeSource(), 12);
  report("After a small edit: 10,000 lines of the TypeScript compiler", large, {
    "under 500 ms": large.gate.median < 500,
    "2x prettierd": lead(large, "prettierd") >= 2,
  });
}

async function raceEdit(file, source, rounds, { lefthook } = {}) {
  await using box = await installedIn(withPrettier(file, source));
  const { input, prepare, verify } = await untidyEdits(box, file);
  console.log(`\n${file} has ${box.read(file).split("\n").length - 1} lines.`);
  const commands = {
    "gate": box.hook("PostToolUse"),
    "prettier --write": `node_modules/.bin/prettier --write ${file}`,
    "prettierd": `${tool("prettierd")} ${file} < ${file} > ../out && mv ../out ${file}`,
    ...lefthook && { lefthook: `${LEFTHOOK} run format --force --no-auto-install` },
  };
  try {
    const contenders = Object.entries(commands).map(([name, command]) => (
      { name, command, input: name === "gate" ? input : "", prepare, verify }
    ));
    return await race(box, contenders, rounds);
  } finally {
    await box.run([tool("prettierd"), "stop"]);
    await box.gate(["uninstall"]);
  }
}

/** Gate's stop, after `prepare` has played the turn. The log must show what `expect` says. */
function gateStop(box, agent, prepare, expect) {
  let logged;
  return {
    name: "gate",
    command: box.hook("Stop"),
    input: agent.payload("Stop", { stop_hook_active: false }),
    async prepare(round) {
      await agent.prompt();
      await prepare(round);
      logged = Date.now();
    },
    verify() {
      const entries = box.log().filter(({ time }) => Date.parse(time) >= logged);
      const checks = entries.filter(({ type }) => type === "check");
      const ran = checks.filter(({ reused }) => !reused).length;
      assertObjectMatch({
        outcome: entries.findLast(({ outcome }) => outcome).outcome,
        ran,
        reused: checks.length - ran,
      }, expect);
    },
  };
}

export async function idleStop() {
  for (const count of [500, 50_000]) {
    await using box = await singlePackage(count);
    const gate = gateStop(box, box.session(), () => {}, {
      outcome: "unchanged",
      ran: 0,
      reused: 0,
    });
    const status = { name: "git status", command: "git status", verify: succeeds };
    const times = {
      ...await race(box, [gate, status, EMPTY], 40),
      ...await race(box, [STOP_SCRIPT], 3),
    };
    const allowance = times[EMPTY.name].median + 1.5 * times[status.name].median;
    report(`Stop with nothing changed: ${count} files`, times, {
      "30x the stop script": lead(times, STOP_SCRIPT.name) >= 30,
      [`at most the empty binary plus 1.5x git status (${allowance.toFixed(1)} ms)`]:
        times.gate.median <= allowance,
    });
    await box.gate(["uninstall"]);
  }
}

export async function reusedStop() {
  await using box = await singlePackage(500);
  const agent = box.session();
  const change = (round) => agent.write("src/m1.ts", functions(5, `sum${round}x`));
  const runsChecks = gateStop(box, agent, async (round) => {
    await change(round + 100);
    for (const command of ["npm test", "npm run lint", "npm run typecheck"]) {
      await agent.shell(command);
    }
  }, { outcome: "passed", ran: 0, reused: 3 });
  const reused = await race(box, [runsChecks, STOP_SCRIPT], 3);
  report("Stop after the agent ran the checks itself", reused, {
    "30x the stop script": lead(reused, STOP_SCRIPT.name) >= 30,
  });
  await box.gate(["uninstall"]);
}

export async function changedStop() {
  await using box = await singlePackage(500);
  const agent = box.session();
  const change = (round) => agent.write("src/m1.ts", functions(5, `sum${round}x`));
  const changed = gateStop(box, agent, change, { outcome: "passed", ran: 3, reused: 0 });
  const times = await race(box, [changed, LEFTHOOK_CHECKS], 3);
  report("Stop after a change in a single package", times, {
    "no slower than lefthook": lead(times, "lefthook") >= 1,
  });
  await box.gate(["uninstall"]);
}

/** With a person present, after a change to a file that only its own test imports. */
export async function leafStop() {
  await using box = await singlePackage(500);
  await box.gate();
  const env = { CLAUDE_CODE_SESSION_ATTENDED: "1", GATE_RUN_AHEAD: "1" };
  Object.assign(box.env, env);
  const agent = box.session();
  const untilIdle = () =>
    eventually(async () => !(await box.gate(["status"])).stdout.includes("Running"));
  const after = (name, seconds, expect) => ({
    ...gateStop(box, agent, async (round) => {
      await untilIdle();
      await agent.write("src/m10.ts", `${functions(5)}\n${functions(1, `${name}${round}x`)}`);
      await delay(seconds * 1000);
    }, { outcome: "partial", ...expect }),
    name,
  });
  const times = await race(box, [
    after("gate", 0, { ran: 3 }),
    after("later", 10, { ran: 0, reused: 3 }),
    { ...LEFTHOOK_CHECKS, prepare: untilIdle },
  ], 5);
  report("Stop after a change to a leaf file, at once and 10 s later", times, {
    "8x lefthook": lead(times, "lefthook") >= 8,
    "under 500 ms after 10 s": times.later.median < 500,
  });
  await box.gate(["uninstall"]);
}

const LEFTHOOK_CHECKS = {
  name: "lefthook",
  command: `${LEFTHOOK} run checks --force --no-auto-install`,
  verify: STOP_SCRIPT.verify,
};

export async function workspaceStop() {
  for (const fanOut of [true, false]) {
    await using box = await workspace({ fanOut });
    const agent = box.session();
    const change = (round) => agent.write("packages/p7/src/m1.ts", functions(5, `sum${round}x`));
    const gate = gateStop(box, agent, change, { outcome: "passed", ran: 3, reused: 0 });
    const times = await race(box, [gate, LEFTHOOK_CHECKS], fanOut ? 1 : 3);
    const root = fanOut ? "each package's scripts" : "each tool once";
    report(`Stop after a change to one of 20 packages, where the root runs ${root}`, times, {
      "5x lefthook": lead(times, "lefthook") >= 5,
    });
    await box.gate(["uninstall"]);
  }
}
