import { join } from "@std/path";
import { exists, listFolder, readText, realPath } from "../../system/files.ts";
import { messageOf } from "../../system/user_error.ts";
import { counted } from "../../text/wording.ts";
import { lastCalled } from "../_call_records.ts";
import {
  type AgentSetup,
  pathIn,
  PLUGIN_HOOKS_FILE,
  settingsFiles,
  type SettingsScope,
  shortPath,
} from "../common/setup.ts";
import { isCurrentBridge } from "./_bridge_file.ts";
import {
  allHooks,
  type FoundHook,
  gateHooks,
  listFor,
  programIn,
  sameEntry,
  wantedEntries,
} from "./_entries.ts";
import { parseSettings, readSettings, readSettingsText, reasonsToDrop } from "./_settings_file.ts";
import { AGENTS, isPresent } from "./agents.ts";
import { registeredProgram } from "./program.ts";

export interface SetupProblem {
  what: string;
  fix: string;
}

export interface Registration {
  scope: SettingsScope;
  /** The path as the person is shown it. */
  file: string;
  hooks: FoundHook[];
  /** The folder of the plugin that has these hooks, if no settings file does. */
  plugin?: string;
}

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]] as const;

/** What an agent's settings say, for the user and in the project at `root`. Nothing is run. */
export function inspectSetup(agent: AgentSetup, root: string) {
  const { personalStep = "" } = agent;
  const user: SettingsScope = { agent };
  const project: SettingsScope = { agent, root };
  // In the home folder, a project's settings would be the user's.
  const same = realPath(pathIn(user)) === realPath(pathIn(project));
  const scopes = same ? [user] : [user, project];
  const registrations: Registration[] = scopes.map((scope) => ({
    scope,
    file: shortPath(pathIn(scope)),
    hooks: gateHooks(readSettings(pathIn(scope))),
  })).filter(({ hooks }) => hooks.length);
  const holders = new Set([user, ...registrations.map(({ scope }) => scope)]);
  const problems = [
    ...[...holders].flatMap(reasonsIgnored),
    ...registrations.flatMap(missingParts),
    ...scopes.flatMap(settingsFiles).flatMap((path) => silencersIn(agent, path)),
  ];
  for (const plugin of agent.plugins?.(project) ?? []) {
    const hooks = gateHooks(readSettings(join(plugin, PLUGIN_HOOKS_FILE)));
    registrations.push({ scope: user, file: `the plugin at ${shortPath(plugin)}`, hooks, plugin });
  }
  // A team's files also cover agents that this person does not have.
  const unapproved = registrations.filter((one) => isPresent(agent) && lacksApproval(one))
    .map(({ file }) => ({ what: `the hooks in ${file} are not approved`, fix: personalStep }));
  return { registrations, problems, unapproved };
}

export function describeLastCall({ id, guests = [] }: AgentSetup): string {
  const time = Math.max(...[id, ...guests].map((caller) => lastCalled(caller)?.getTime() ?? 0));
  if (!time) return "not called yet";
  const seconds = (Date.now() - time) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  const count = size && Math.floor(seconds / size);
  return `last called ${count ? `${counted(count, unit)} ago` : "just now"}`;
}

/** PAW's own hooks run the project's gates too. */
export function pawHooks(agents: AgentSetup[], root: string): SetupProblem[] {
  const folder = join(root, ".github/hooks");
  const files = new Set([
    ...listFolder(folder).map(({ name }) => join(folder, name)).filter((f) => f.endsWith(".json")),
    ...agents.flatMap((agent) => settingsFiles({ agent, root })),
  ]);
  const isPaw = ({ entry }: FoundHook) => /\.paw[/\\]+hooks[/\\]/.test(JSON.stringify(entry));
  return [...files].filter((path) => allHooks(readSettings(path)).some(isPaw)).map((path) => ({
    what: `${shortPath(path)} registers PAW's hooks, so the project's gates run twice`,
    fix: "Remove the entries that name .paw/hooks/ from it: gate runs those gates itself.",
  }));
}

function reasonsIgnored(scope: SettingsScope): SetupProblem[] {
  const path = pathIn(scope);
  const problem = (reason: string) => ({
    what: `${scope.agent.title} ignores the hooks in ${shortPath(path)}: ${reason}`,
    fix: "Mend that file.",
  });
  try {
    return reasonsToDrop(scope.agent, readSettingsText(path) ?? "").map(problem);
  } catch (error) {
    return [problem(messageOf(error))];
  }
}

function missingParts({ scope, file, hooks }: Registration): SetupProblem[] {
  const { agent, root } = scope;
  const fix = `Run ${installCommand(scope)}.`;
  // Another copy of gate may be the registered one, which is fine as long as it answers.
  const asOwn = ({ entry, command }: FoundHook) => {
    const own = root ? command : command.replace(programIn(command) ?? "", registeredProgram);
    return parseSettings(JSON.stringify(entry, (_, value) => value === command ? own : value));
  };
  const lacking = Object.entries(wantedEntries(agent, root ? "project" : "user")).filter((
    [event, entry],
  ) => !hooks.some((hook) => hook.event === listFor(event) && sameEntry(asOwn(hook), entry))).map((
    [event],
  ) => event);
  const command = agent.forceExitCommand && pathIn(scope, agent.forceExitCommand.file);
  return [
    lacking.length > 0 && `${file} has no entry, or a changed one, for ${lacking.join(", ")}`,
    agent.bridge && !isCurrentBridge(agent.bridge, readText(pathIn(scope)) ?? "") &&
    `${file} has been changed, or is from another version of gate`,
    command && !exists(command) && `/force-exit needs ${shortPath(command)}, which is missing`,
  ].flatMap((what) => what ? { what, fix } : []);
}

export function installCommand({ agent, root }: SettingsScope): string {
  return `gate install --agent ${agent.id}${root ? " --project" : ""}`;
}

function silencersIn(agent: AgentSetup, path: string): SetupProblem[] {
  return (agent.silencers?.(readSettings(path)) ?? []).map((silencer) => ({
    what: `${silencer} in ${shortPath(path)} can keep gate from doing its work`,
    fix: "Remove that setting.",
  }));
}

function lacksApproval({ scope, hooks }: Registration): boolean {
  const { approved } = scope.agent;
  if (!approved) return false;
  const approvals = settingsFiles({ agent: scope.agent }).slice(1).map((path) =>
    readSettings(path)
  );
  const files = [pathIn(scope), realPath(pathIn(scope))];
  return !hooks.every((hook) =>
    files.some((file) => approvals.some((config) => approved({ ...hook, file }, config)))
  );
}

/** A title and a status for each agent that is present or registered, for `gate status`. */
export function agentStatuses(root: string): { title: string; status: string }[] {
  return AGENTS.flatMap((agent) => {
    const { registrations, problems, unapproved } = inspectSetup(agent, root);
    const { title } = agent;
    if (!registrations.length) {
      return isPresent(agent) ? { title, status: "not registered: run gate install" } : [];
    }
    const files = registrations.map(({ file }) => file).join(" and ");
    const doubt = problems.length || unapproved.length ? "; needs attention: run gate doctor" : "";
    return { title, status: `registered in ${files}, ${describeLastCall(agent)}${doubt}` };
  });
}
