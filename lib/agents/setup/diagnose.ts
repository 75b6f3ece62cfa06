import type { RegistrableAgent } from "../_agent.ts";
import { hookCommand, programIn } from "./_hook_command.ts";
import { tryHooks } from "./_try_hooks.ts";
import {
  describeLastCall,
  inspect,
  installCommand,
  type Problem,
  type Registration,
} from "./inspect.ts";

export interface Diagnosis {
  registered: boolean;
  /** What was seen to be in order. */
  facts: string[];
  problems: Problem[];
}

/** Reads an agent's settings, and calls each command that gate has there. */
export async function diagnose(agent: RegistrableAgent, root: string): Promise<Diagnosis> {
  const { registrations, problems, unapproved } = inspect(agent, root);
  problems.push(...unapproved);
  if (!registrations.length) {
    const fix = `Run ${installCommand({ agent })}.`;
    problems.push({ what: "gate is not registered", fix });
    return { registered: false, facts: [], problems };
  }
  const facts: string[] = [];
  for (const registration of registrations) {
    const { hooks, file } = registration;
    const tried = safeToRun(registration);
    const dumb = await tryHooks(agent, tried);
    if (dumb.length) problems.push(noAnswer(registration, dumb));
    else if (tried.length === hooks.length) {
      facts.push(`the ${hooks.length} hooks in ${file} answer a sample call`);
    }
  }
  return { registered: true, facts: [...facts, describeLastCall(agent)], problems };
}

/** A repository's file could hold any command, so only those that gate would write there run. */
function safeToRun({ target: { agent, root }, hooks }: Registration) {
  const isOwn = (event: string, command: string) =>
    Object.hasOwn(agent.events, event) && command === hookCommand(agent, event, true);
  return hooks.filter(({ event, command }) => !root || isOwn(event, command));
}

function noAnswer({ target, file, hooks }: Registration, dumb: Registration["hooks"]): Problem {
  const events = dumb.length < hooks.length ? ` ${dumb.map(({ event }) => event).join(", ")}` : "";
  return {
    what: `${
      programIn(dumb[0].command)
    }, which ${file} names, is missing or does not answer${events}`,
    fix: target.root ? "Put gate on PATH." : `Run ${installCommand(target)}.`,
  };
}
