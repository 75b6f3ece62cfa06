import type { AgentResult, Refusal } from "../../sdd/agent.ts";
import { type Fields, fieldsOf, textOf } from "../../text/fields.ts";
import { totalTokens } from "./transcript.ts";

/** What the person permits with `--allow`, beyond their own settings. */
export interface Grant {
  /** Editing files, and committing. */
  edit: boolean;
  /** Running any command, which includes `edit`. */
  shell: boolean;
  /** Permission rules, in the agent's own words. */
  rules: string[];
}

/** How to run an agent without a terminal. It takes its prompt on stdin and prints JSON lines. */
export interface Headless {
  /** Where the agent looks for a project's conventions. */
  instructionFile: string;
  /** The agent knows the models that planning profiles name. */
  knowsProfileModels?: boolean;
  env?: Record<string, string>;
  /** The arguments of every run. `scratch` is an empty folder that lasts as long as the run. */
  always(scratch: string): string[];
  readOnly(schema: object, scratch: string): string[];
  /** `gitFolders` are those that a commit writes to. */
  editing(grant: Grant, gitFolders: string[]): string[];
  /** Undefined when the events hold no result. */
  read(events: Fields[], scratch: string): AgentResult | undefined;
}

/** The commands that an agent needs in order to commit. */
export const GIT_COMMANDS = ["git add", "git rm", "git mv", "git commit", "git status", "git diff"];

/** A call that was refused. `editors` are the agent's tools for changing files. */
export function refusal(tool: unknown, input: unknown, editors: string[]): Refusal {
  const { command, file_path, path } = fieldsOf(input);
  const [name, target] = [String(tool), textOf(command, file_path, path)];
  const action = target ? `${name}(${target})` : name;
  if (editors.includes(name)) return { action, flag: "--allow edit" };
  if (typeof command !== "string") return { action, flag: `--allow ${name}` };
  const commits = (part: string) => GIT_COMMANDS.some((git) => part.trim().startsWith(git));
  return { action, flag: command.split(/&&|;/).every(commits) ? "--allow edit" : "--allow shell" };
}

/** The total of the named token counts in each of `records`. */
export function tokensIn(records: unknown[], ...keys: string[]): number {
  return totalTokens(records.flatMap((record) => keys.map((key) => fieldsOf(record)[key])));
}

export function ofType(events: Fields[], type: string): Fields[] {
  return events.filter((event) => event.type === type);
}
