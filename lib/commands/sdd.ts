import { HEADLESS, headlessAgent } from "../agents/headless_agent.ts";
import { inPlanRun } from "../config/switches.ts";
import { previewPhase, previewPrompt } from "../sdd/reports/reports.ts";
import { setUpPhase } from "../sdd/run.ts";
import { recoverFromKill, runPhase } from "../sdd/run_phase.ts";
import { terminal } from "../sdd/terminal.ts";
import { openSession } from "../state/session.ts";
import { UserError } from "../system/user_error.ts";
import { type Command, DRY_RUN, type Flags } from "./cli/command.ts";
import { here } from "./cli/here.ts";

const DEFAULT_TIMEOUT_MINUTES = 30;
const MAX_TIMEOUT_MINUTES = 7 * 24 * 60;

export const command: Command = {
  usage: "PHASE [-- AGENT-FLAG…]",
  summary: "Run a phase's plans, with a fresh agent and two reviews for each task",
  details: "It reads .planning/, and resumes where the last run ended. Flags after -- go to the " +
    "agents that edit.\nExits 0 when the phase is complete, 1 when it stopped, and 2 when it " +
    "cannot start.",
  flags: {
    "agent": { value: "NAME", help: `${HEADLESS.join(", ")}; the first by default` },
    "allow": { value: "LIST", help: "Beyond your settings: edit, verify, shell or agent rules" },
    "model": { value: "NAME", help: "Use this model, whatever the planning config says" },
    "timeout": { value: "MINUTES", help: `For each agent (${DEFAULT_TIMEOUT_MINUTES} by default)` },
    "answer": { value: "TEXT", help: "Answer the question at which the last run stopped" },
    "restart": { help: "Forget the progress within this phase's unfinished plans" },
    ...DRY_RUN,
    "prompt": { value: "PLAN:TASK", help: "Print the prompt of one task, and do nothing" },
  },
  async run([wanted, ...extra], flags) {
    if (!wanted || extra.length && !extra[0].startsWith("-")) {
      throw new UserError("Name one phase, as in: gate sdd 2");
    }
    const text = (flag: string) => flags[flag] as Exclude<Flags[string], true>;
    const timeoutMinutes = Number(text("timeout") ?? DEFAULT_TIMEOUT_MINUTES);
    if (!(timeoutMinutes > 0 && timeoutMinutes <= MAX_TIMEOUT_MINUTES)) {
      const expected = `a number of minutes up to ${MAX_TIMEOUT_MINUTES}`;
      throw new UserError(`--timeout takes ${expected}, but got "${flags.timeout}"`);
    }
    const { project, config } = await here();
    const choice = { name: text("agent"), model: text("model"), allow: text("allow"), extra };
    const agent = headlessAgent(choice, project.root);
    const task = text("prompt");
    if (!task && !flags["dry-run"]) {
      if (inPlanRun()) throw new UserError("An agent that gate sdd started cannot run it again");
      await recoverFromKill(project, terminal);
    }
    const setup = { ...setUpPhase(project.root, Deno.cwd(), wanted), mayVerify: agent.mayVerify };
    if (task) return console.log(await previewPrompt(project, setup, agent, task));
    if (flags["dry-run"]) return console.log(previewPhase(project, setup));
    for (const warning of await agent.prepare()) console.error(`gate: ${warning}`);

    const interruption = new AbortController();
    for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
      Deno.addSignalListener(signal, () => interruption.abort());
    }
    const complete = await runPhase({
      ...setup,
      project,
      config,
      agent,
      timeoutMinutes,
      session: openSession(crypto.randomUUID(), setup.folder),
      person: terminal,
      signal: interruption.signal,
      answer: text("answer"),
    }, { restart: !!flags.restart });
    return complete ? 0 : interruption.signal.aborted ? 130 : 1;
  },
};
