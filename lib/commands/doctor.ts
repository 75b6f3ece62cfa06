import { bold, green, red } from "@std/fmt/colors";
import { allGates } from "../../gates/mod.ts";
import { isPresent } from "../agents/setup/agents.ts";
import { diagnose, type Diagnosis, staleCopy } from "../agents/setup/diagnose.ts";
import { pawHooks, type SetupProblem } from "../agents/setup/inspect.ts";
import { loadConfig } from "../config/load.ts";
import { exitForced, verificationSwitchedOff } from "../config/switches.ts";
import { findProject } from "../project/find_project.ts";
import { statePath, writeRecord } from "../state/records.ts";
import { remove } from "../system/files.ts";
import { which } from "../system/which.ts";
import { counted } from "../text/wording.ts";
import { AGENT_FLAG, agentsIn } from "./cli/agent_flags.ts";
import type { Command } from "./cli/command.ts";

export const command: Command = {
  summary: "Check that each agent can call gate, and say how to fix what is wrong",
  details: "It runs each registered command with a sample payload, away from your projects. " +
    "Exit 0 means that no problem was found, and 1 that one was.",
  flags: AGENT_FLAG,
  async run(_args, flags) {
    const project = findProject(Deno.cwd());
    const agents = agentsIn(flags);
    const sections: Diagnosis[] = [];
    for (const agent of agents) {
      const found = await diagnose(agent, project.root);
      if (found.facts.length || flags.agent || isPresent(agent)) sections.push(found);
    }
    if (!sections.length) {
      const problem = { what: "gate is not registered with any agent", fix: "Run gate install." };
      sections.push({ title: "Agents", facts: [], problems: [problem] });
    }
    const { problems: mistakes } = await loadConfig(project, allGates);
    const problems = [
      ...mistakes.map((mistake) => ({ what: `ignoring the config in ${mistake}`, fix: "" })),
      ...pawHooks(agents, project.root),
      ...machineProblems(),
      ...await staleCopy(),
    ];
    if (problems.length) sections.push({ title: "Here", facts: [], problems });

    for (const section of sections) print(section);
    const count = sections.flatMap(({ problems }) => problems).length;
    console.log(count ? `${counted(count, "problem")} found.` : "All is well.");
    return count ? 1 : 0;
  },
};

function machineProblems(): SetupProblem[] {
  const trial = statePath(`doctor-${Deno.pid}.json`);
  const writable = writeRecord(trial, {}) && remove(trial);
  const off = verificationSwitchedOff() ?? exitForced();
  return [
    !writable && {
      what: `${statePath()} is not writable, so gate remembers nothing between calls`,
      fix: "Make it writable, or set GATE_HOME.",
    },
    !which("git") && { what: "git is not on PATH", fix: "Install git." },
    off && { what: `${off} turns the stop gate off for agents started here`, fix: "Unset it." },
  ].flatMap((problem) => problem || []);
}

function print({ title, facts, problems }: Diagnosis): void {
  const mark = problems.length ? red("✗") : green("✓");
  console.log(`${mark} ${bold(title)}${facts.length ? `: ${facts.join("; ")}` : ""}`);
  for (const { what, fix } of problems) console.log(`  - ${what}${fix && `\n    ${fix}`}`);
}
