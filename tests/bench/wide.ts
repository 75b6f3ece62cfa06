// Gate alone: every event, agent, command and formatter, and how its cost grows.
import { assert, assertEquals, assertStringIncludes } from "@std/assert";
import { FORMATTERS } from "../../formatters/mod.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, ROOT, tool } from "../support/tools.ts";
import { EMPTY_BINARY, functions, installedIn } from "./fixtures.ts";
import { race, report } from "./measure.ts";

const ROUNDS = 15;
const QUICK = { ".gate/config.jsonc": { checks: { test: "true" } } };
const succeeds = ({ code, stderr }) => assertEquals([code, stderr], [0, ""]);
const EMPTY = { name: "empty Deno binary", command: EMPTY_BINARY, verify: succeeds };
const BASH = { tool_name: "Bash", tool_input: { command: "ls" }, tool_response: {} };

function hook(name, agent, event, fields, more) {
  const command = `${GATE} hook claude ${event}`;
  return {
    name,
    command,
    env: agent.env,
    input: agent.payload(event, fields),
    verify: succeeds,
    ...more,
  };
}

function edited(box, file) {
  const tool_response = { type: "create" };
  return { tool_name: "Write", tool_input: { file_path: box.path(file) }, tool_response };
}

export async function events() {
  await using box = await sandbox({ ...QUICK, "a.txt": "a\n" });
  for (const agent of ["claude", "copilot", "codex", "gemini"]) {
    const path = `${ROOT}/tests/fixtures/payloads/${agent}`;
    const files = [...Deno.readDirSync(path)].map(({ name }) => name).filter((name) =>
      name.endsWith(".json") && !name.startsWith("SubagentStart")
    );
    const contenders = files.sort().map((file) => ({
      name: file.replace(".json", ""),
      command: `${GATE} hook ${agent} ${file.split(".")[0]}`,
      input: box.read(`${path}/${file}`).replaceAll("/home/dev/project", box.root),
      verify: succeeds,
    }));
    report(`Each captured payload of ${agent}`, await race(box, [EMPTY, ...contenders], 7));
  }
  assertEquals(box.log().filter(({ type }) => type === "error"), []);
}

export async function commands() {
  await using box = await installedIn({ ...QUICK, "a.ts": functions(10) });
  await box.sh(
    `cp -R ${ROOT}/tests/fixtures/planning/slugger .planning; git add -A; git commit -qm Plan`,
  );
  const calls = "--version,--help,,--dry-run,status,log,stats,format a.ts,gates,violations," +
    "memory list,trust --list,init --dry-run,install,doctor,sdd 1 --dry-run,completions bash";
  const contenders = calls.split(",").map((args) => (
    { name: `gate ${args || "(a known pass)"}`, command: `${GATE} ${args}`, verify: succeeds }
  ));
  report("Each command", await race(box, [EMPTY, ...contenders], 7));
  await box.gate(["uninstall"]);
}

export async function formatters() {
  const times = {};
  for (const { name, sample: { file, before, after, project, packages = [] } } of FORMATTERS) {
    await using box = await sandbox(project, { tools: [name] });
    box.linkPackages(packages);
    const agent = box.session();
    await agent.prompt();
    const contender = hook(name, agent, "PostToolUse", edited(box, file), {
      prepare: () => box.write({ [file]: before }),
      verify: () => assertEquals(box.read(file), after),
    });
    Object.assign(times, await race(box, [contender], ROUNDS));
    await box.gate(["uninstall"]);
  }
  await using box = await installedIn({});
  const agent = box.session();
  await agent.prompt();
  const large = hook("prettier, 10,000 new lines", agent, "PostToolUse", edited(box, "a.ts"), {
    prepare: (round) => box.write({ "a.ts": functions(1000, `f${round}x`).replaceAll("  ", "\t") }),
    verify: (_, round) => assert(box.read("a.ts") === functions(1000, `f${round}x`)),
  });
  report("After writing a new file", { ...times, ...await race(box, [large], 5) });
  await box.gate(["uninstall"]);
}

/** Each way to make a turn large, at two sizes. */
const GROWTH = {
  "tool calls so far": [[500, 5000], async (box, agent, size) => {
    await agent.shell("./missing");
    const journal = await box.sh(`ls ${box.state}/sessions/*/journal.jsonl`);
    box.write({ [journal]: box.read(journal).repeat(size) });
  }],
  "uncommitted files": [[500, 5000], (box, _, size) => {
    for (let n = 0; n < size; n++) box.write({ [`new/d${n % 50}/f${n}.txt`]: `${n}\n` });
  }],
  "log entries": [[10_000, 100_000], async (box, agent, size) => {
    await agent.stop();
    const log = await box.sh(`ls ${box.state}/log/*`);
    box.write({ [log]: `\n${JSON.stringify(box.log()[0])}`.repeat(size) });
  }],
  "MB in an untracked file": [
    [200, 2000],
    (box, _, size) => box.sh(`dd if=/dev/null of=data.bin bs=1048576 seek=${size} 2>/dev/null`),
  ],
};

export async function growth() {
  for (const [what, [sizes, grow]] of Object.entries(GROWTH)) {
    const times = {};
    for (const size of sizes) {
      await using box = await sandbox(QUICK);
      const agent = box.session();
      await agent.prompt();
      await grow(box, agent, size);
      const change = (round) => agent.write("a.txt", `${round}\n`);
      const contenders = [
        hook("before a tool", agent, "PreToolUse", BASH),
        hook("stop after an edit", agent, "Stop", {}, {
          prepare: change,
          verify: () => assertEquals(box.log().at(-1).outcome, "passed"),
        }),
        hook("prompt", box.session(), "UserPromptSubmit", { prompt: "Go" }),
        { name: "gate log", command: `${GATE} log`, verify: succeeds },
      ];
      const named = contenders.map((each) => ({ ...each, name: `${size}: ${each.name}` }));
      Object.assign(times, await race(box, named, 7));
    }
    report(`With more ${what}`, times);
  }
}

export async function peakMemory() {
  await using box = await installedIn({
    "a.ts": functions(1000),
    ".gate/config.jsonc": { checks: { test: "yes | head -c 1000000000; false" } },
  });
  const agent = box.session();
  await agent.prompt();
  await agent.edit("a.ts", "let sum = 0", "let sum=1");
  box.write({ "a.ts": box.read("a.ts").replace("let sum = 1", "let sum=2") });
  const command = (text) => ({ tool_name: "Bash", tool_input: { command: text } });
  const cases = {
    "a harmless command": ["PreToolUse", command("ls"), ""],
    "a denied push": ["PreToolUse", command("git push -f origin main"), "deny"],
    "an edit in 10,000 lines": ["PostToolUse", edited(box, "a.ts"), "reformatted"],
    "a prompt": ["UserPromptSubmit", { prompt: "Go" }, ""],
    "a stop whose check prints 1 GB": ["Stop", {}, "Tests failing"],
  };
  const measure = "import resource, subprocess, sys; subprocess.run(sys.argv[1:]); " +
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss, file=sys.stderr)";
  console.log("\nPeak memory");
  for (const [name, [event, fields, expected]] of Object.entries(cases)) {
    const call = [tool("python3"), "-c", measure, GATE, "hook", "claude"];
    const { stdout, stderr } = await box.run(call, { input: agent.payload(event, fields) });
    assertStringIncludes(stdout, expected);
    const megabytes = Number(stderr) / (Deno.build.os === "darwin" ? 2 ** 20 : 1024);
    console.log(`  ${name}: ${megabytes.toFixed(0)} MB`);
  }
  await box.gate(["uninstall"]);
}
