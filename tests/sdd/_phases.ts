// Planning trees, and a script that plays each role of a run through a real client.
import { join } from "@std/path";
import { shellQuote } from "../../lib/text/shell_quote.ts";
import { startClaudeModel } from "../support/clients/claude.ts";
import { sandbox } from "../support/sandbox.ts";
import { ROOT, tool } from "../support/tools.ts";

export const PHASE = ".planning/phases/01-slug-core";
export const SUMMARY = `${PHASE}/01-01-SUMMARY.md`;
export const PASS = { verdict: "PASS", blockers: [], advisories: [] };
/** More errors than a client retries. A step comes first, or a retry would look like a new agent. */
export const OUTAGE = ["true", ...Array(9).fill({ status: 400 })];
export const fail = (...blockers) => ({ verdict: "FAIL", blockers, advisories: [] });

export function sample(name) {
  return Deno.readTextFileSync(join(ROOT, "tests/fixtures/planning/slugger", name));
}

/** The sample's files, with `plans` in place of its own if they are given. */
export function planningFiles(plans) {
  const names = ["STATE.md", "ROADMAP.md", "REQUIREMENTS.md", "config.json"];
  const own = ["01-01", "01-02"].map((id) => [id, sample(`phases/01-slug-core/${id}-PLAN.md`)]);
  return Object.fromEntries([
    ...names.map((name) => [`.planning/${name}`, sample(name)]),
    ...(plans ? Object.entries(plans) : own).map(([id, text]) => [`${PHASE}/${id}-PLAN.md`, text]),
  ]);
}

/** A plan whose task N writes `tN.txt`. Text among `tasks` is a task as it stands. */
export function plan(tasks = [1], frontMatter = "requirements: [SLUG-01]") {
  const element = (n) =>
    typeof n === "string" ? n : `<task type="auto">
  <name>Task ${n}: Write t${n}</name>
  <files>t${n}.txt</files>
  <action>Write the file t${n}.txt.</action>
  <done>t${n}.txt exists.</done>
</task>`;
  return `---\n${frontMatter}\n---\n<objective>Write files.</objective>\n` +
    `<tasks>\n${tasks.map(element).join("\n")}\n</tasks>\n`;
}

export function project(plans = { "01-01": plan() }, files = {}, client = "claude") {
  return sandbox({ ...planningFiles(plans), ...files }, { tools: [client] });
}

/** Asks the scripted model for a verdict, as the client would, in a tenth of the time. */
const QUICK_REVIEWER = `
const messages = [{ role: "user", content: require("fs").readFileSync(0, "utf8") }];
const body = JSON.stringify({ messages, tools: [{ name: "StructuredOutput" }] });
fetch(process.env.ANTHROPIC_BASE_URL + "/v1/messages", { method: "POST", body })
  .then((reply) => reply.json())
  .then(({ content }) => console.log(JSON.stringify({ type: "result", structured_output: content[0].input })));`;

/** For tests that are not about reviews: only the agents that edit are the real client. */
export async function quickProject(plans, files) {
  const box = await project(plans, files);
  Deno.removeSync(join(box.bin, "claude"));
  box.write({
    "../bin/claude": `#!/bin/sh
case "$*" in *--json-schema*) exec node -e ${shellQuote(QUICK_REVIEWER)};; esac
exec ${shellQuote(tool("claude"))} "$@"\n`,
  });
  return box;
}

const ROLES = [
  ["executor", /Execute task (\d+) of plan ([\d-]+)/],
  ["fixer", /Fix the review failures of task (\d+) of plan ([\d-]+)/],
  ["spec", /Review task (\d+) of plan ([\d-]+) in phase \d+ for spec/],
  ["code", /Review task (\d+) of plan ([\d-]+) in phase \d+ for code/],
];

/** Shell text that appends to `file` and commits it. */
export function commits(file, subject = `feat(01-01): write ${file}`) {
  return `echo line >> ${file} && git add ${file} && git commit -q -m '${subject}'`;
}

const DEFAULTS = {
  executor: ({ task }) => commits(`t${task}.txt`),
  fixer: ({ task }) => commits(`t${task}.txt`, "fix(01-01): address review feedback"),
  spec: () => PASS,
  code: () => PASS,
};

const CLAUDE = {
  start: startClaudeModel,
  shell: (command) => ({ tool: "Bash", input: { command } }),
  verdict: (input) => ({ tool: "StructuredOutput", input }),
};

/**
 * Plays the model. Each of `roles` is called when an agent of that role starts, with `{task, plan,
 * prompt, nth}`, and gives shell text, a verdict, a turn, or a list of those; undefined is the
 * default. `agents` lists each one that started, and `order()` names them.
 */
export function play(box, roles = {}, client = CLAUDE) {
  const agents = [];
  const model = client.start(async (body, request) => {
    const [role, pattern] = ROLES.find(([, pattern]) => pattern.test(request.text)) ?? [];
    if (role) {
      const [, task, plan] = request.text.match(pattern);
      // The client puts notes of its own in front.
      const prompt = request.text.slice(request.text.search(pattern));
      const nth = agents.filter((agent) => agent.role === role).length + 1;
      const agent = { role, task: Number(task), plan, nth, prompt, requests: [] };
      agents.push(agent);
      agent.turns = [await roles[role]?.(agent) ?? DEFAULTS[role](agent)].flat();
    }
    const agent = agents.at(-1);
    agent.requests.push({ ...request, all: JSON.stringify(body) });
    const turn = agent.turns.shift();
    if (typeof turn === "function") return await turn();
    return typeof turn === "string"
      ? client.shell(turn)
      : turn?.verdict
      ? client.verdict(turn)
      : turn;
  }, box);
  const env = { SHELL: "/bin/bash", CLAUDE_CODE_TMPDIR: box.env.TMPDIR, ...model.env };
  return {
    agents,
    env,
    order: () => agents.map(({ role, task }) => `${role} ${task}`),
    /** Runs phase 1, with any command allowed unless `args` say otherwise. */
    async sdd(args = ["--allow", "shell"], options = {}) {
      const { code, stdout, stderr } = await box.gate(["sdd", "1", ...args], { env, ...options });
      return { code, output: stdout + stderr };
    },
    answer(text) {
      return this.sdd(["--allow", "shell", "--answer", text]);
    },
    [Symbol.asyncDispose]: model.close,
  };
}

/** The subjects of the commits after the first, oldest first. */
export async function subjects(box) {
  return (await box.sh("git log --reverse --format=%s")).split("\n").slice(1);
}
