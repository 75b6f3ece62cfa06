import { join } from "@std/path";
import { exists, listFolder, readText, realPath } from "../../system/files.ts";
import { messageOf } from "../../system/user_error.ts";
import { counted } from "../../text/wording.ts";
import type { RegistrableAgent } from "../_agent.ts";
import { lastCalled } from "../_last_called.ts";
import { allHooks, type FoundHook, gateHooks, sameEntry, wantedEntries } from "./_entries.ts";
import { ownProgram, programIn } from "./_hook_command.ts";
import { readSettings, reasonsToDrop } from "./_read_settings.ts";
import { readSettingsText, valueOf } from "./_settings_file.ts";
import { hooksFile, pathIn, settingsFiles, shortPath, type Target } from "./_target.ts";
import { isPresent } from "./choose_agents.ts";

export interface Problem {
  what: string;
  fix: string;
}

export interface Registration {
  target: Target;
  /** For the person. */
  file: string;
  hooks: FoundHook[];
}

const UNITS = [["day", 86400], ["hour", 3600], ["minute", 60]] as const;

/** What an agent's settings say, for the user and in the project at `root`. It runs nothing. */
export function inspect(agent: RegistrableAgent, root: string) {
  const user: Target = { agent };
  const project: Target = { agent, root };
  // In the home folder, a project's settings would be the user's.
  const same = realPath(hooksFile(user)) === realPath(hooksFile(project));
  const targets = same ? [user] : [user, project];
  const registrations = targets.map((target) => ({
    target,
    file: shortPath(hooksFile(target)),
    hooks: gateHooks(settingsIn(hooksFile(target))),
  })).filter(({ hooks }) => hooks.length);
  const holders = new Set([user, ...registrations.map(({ target }) => target)]);
  const problems = [
    ...[...holders].flatMap(unreadable),
    ...registrations.flatMap(incomplete),
    ...targets.flatMap(settingsFiles).flatMap((path) => silenced(agent, path)),
  ];
  // A team's files also cover agents that this person does not have.
  const unapproved = registrations.filter((one) => isPresent(agent) && lacksApproval(one)).map((
    { file },
  ) => ({
    what: `the hooks in ${file} are not approved`,
    fix: agent.setup.personalStep ?? "",
  }));
  return { registrations, problems, unapproved };
}

export function describeLastCall({ id }: RegistrableAgent): string {
  // VS Code has no registration of its own.
  const callers = id === "copilot" ? [id, "vscode"] : [id];
  const time = Math.max(...callers.map((caller) => lastCalled(caller)?.getTime() ?? 0));
  if (!time) return "not called yet";
  const seconds = (Date.now() - time) / 1000;
  const [unit, size] = UNITS.find(([, size]) => seconds >= size) ?? [];
  const count = size && Math.floor(seconds / size);
  return `last called ${count ? `${counted(count, unit)} ago` : "just now"}`;
}

/** PAW's own hooks run the project's gates too. */
export function pawHooks(agents: RegistrableAgent[], root: string): Problem[] {
  const folder = join(root, ".github/hooks");
  const files = new Set([
    ...listFolder(folder).map(({ name }) => join(folder, name)).filter((f) => f.endsWith(".json")),
    ...agents.flatMap((agent) => settingsFiles({ agent, root })),
  ]);
  const isPaw = ({ entry }: FoundHook) => /\.paw[/\\]+hooks[/\\]/.test(JSON.stringify(entry));
  return [...files].filter((path) => allHooks(settingsIn(path)).some(isPaw)).map((path) => ({
    what: `${shortPath(path)} registers PAW's hooks, so the project's gates run twice`,
    fix: "Remove the entries that name .paw/hooks/ from it: gate runs those gates itself.",
  }));
}

function settingsIn(path: string) {
  return readSettings(path, readText(path));
}

function unreadable(target: Target): Problem[] {
  const path = hooksFile(target);
  const problem = (reason: string) => ({
    what: `${target.agent.title} ignores the hooks in ${shortPath(path)}: ${reason}`,
    fix: "Mend that file.",
  });
  try {
    return reasonsToDrop(target.agent.setup, readSettingsText(path) ?? "").map(problem);
  } catch (error) {
    return [problem(messageOf(error))];
  }
}

function incomplete({ target, file, hooks }: Registration): Problem[] {
  const { agent, root } = target;
  const fix = `Run ${installCommand(target)}.`;
  // Another copy of gate may be the registered one, which is fine as long as it answers.
  const asOwn = ({ entry, command }: FoundHook) => {
    const own = root ? command : command.replace(programIn(command) ?? "", ownProgram);
    return valueOf(JSON.stringify(entry, (_, value) => value === command ? own : value));
  };
  const lacking = Object.entries(wantedEntries(agent, !!root)).filter(([event, entry]) =>
    !hooks.some((hook) => hook.event === event && sameEntry(asOwn(hook), entry))
  ).map(([event]) => event);
  const command = agent.setup.forceExitCommand && pathIn(target, agent.setup.forceExitCommand.file);
  return [
    lacking.length > 0 && `${file} has no entry, or a changed one, for ${lacking.join(", ")}`,
    command && !exists(command) && `/force-exit needs ${shortPath(command)}, which is missing`,
  ].flatMap((what) => what ? { what, fix } : []);
}

export function installCommand({ agent, root }: Target): string {
  return `gate install --agent ${agent.id}${root ? " --project" : ""}`;
}

function silenced({ setup }: RegistrableAgent, path: string): Problem[] {
  return (setup.silencers?.(settingsIn(path)) ?? []).map((silencer) => ({
    what: `${silencer} in ${shortPath(path)} can keep gate from doing its work`,
    fix: "Remove that setting.",
  }));
}

function lacksApproval({ target, hooks }: Registration): boolean {
  const { approved } = target.agent.setup;
  if (!approved) return false;
  const approvals = settingsFiles({ agent: target.agent }).slice(1).map(settingsIn);
  const files = [hooksFile(target), realPath(hooksFile(target))];
  return !hooks.every((hook) =>
    files.some((file) => approvals.some((config) => approved({ ...hook, file }, config)))
  );
}
