import { basename, join, resolve } from "@std/path";
import { HOOK_MANAGERS, HOOKS_OF } from "../../lib/catalog/hook_managers.ts";
import type { Finding, HookContext } from "../../lib/model/gates.ts";
import { MAX_CONFIG_BYTES } from "../../lib/model/limits.ts";
import { findProject } from "../../lib/project/find_project.ts";
import { commandsOf } from "../../lib/shell/commands_of.ts";
import { withRealPaths } from "../../lib/shell/effects_of.ts";
import { fileEffects } from "../../lib/shell/file_effects.ts";
import { COMMIT_VALUED, type GitCall, gitCall } from "../../lib/shell/git/git_call.ts";
import { gitIn, type GitLocation } from "../../lib/shell/git/repository.ts";
import type { SimpleCommand } from "../../lib/shell/types.ts";
import { isKnown, programOf } from "../../lib/shell/words.ts";
import { exists, isInside, readText, realPath } from "../../lib/system/files.ts";
import { isExecutable } from "../../lib/system/which.ts";
import { lookUp } from "../../lib/text/fields.ts";
import { parseOptions } from "../../lib/text/parse_options.ts";
import { listed } from "../../lib/text/wording.ts";

interface Hook {
  name: string;
  /** The file that git runs, and the project's script where that file is a stub. */
  files: string[];
  /** Their paths and texts, which show what runs the hook. */
  text: string;
}

interface Bypass {
  by: string;
  hooks: Hook[];
}

const EVERY_HOOK = [...new Set(Object.values(HOOKS_OF).flat())];
/** A variable by such a name switches off any hook that reads it. */
const SWITCH_NAME = /SKIP|BYPASS|DISABLE|NO_?(VERIFY|HOOKS?)/;

export async function judgeHookBypass({ event }: HookContext<"before-tool">): Promise<Finding[]> {
  const commands = await commandsOf(event);
  const runsHooks = commands.some((command) => lookUp(HOOKS_OF, gitCall(command)?.name ?? ""));
  for (const command of commands) {
    const call = gitCall(command);
    const secrets = call ? await forcedSecrets(call) : [];
    if (secrets.length) {
      const message =
        `This would add ${listed(secrets)} to git, which ignores it because it can hold ` +
        "secrets. Leave it out, and commit an example without the values if one is needed.";
      return [{ message }];
    }
    const bypass = call
      ? await (call.name === "config" ? movedHooks(call) : skippedHooks(call, command))
      : await removedHooks(command, runsHooks);
    if (!bypass?.hooks.length) continue;
    const names = listed(bypass.hooks.map(({ name }) => name), 6, " and ");
    const message =
      `${bypass.by} would skip this repository's ${names} hook. Let the hook run, and ` +
      "fix what it reports. If it fails for a reason that is not yours, tell the user.";
    return [{ message }];
  }
  return [];
}

async function skippedHooks(call: GitCall, { env }: SimpleCommand): Promise<Bypass | undefined> {
  const names = lookUp(HOOKS_OF, call.name);
  const isCommit = call.name === "commit";
  const { given, has } = parseOptions(call.rest, isCommit ? COMMIT_VALUED : "-m -o");
  if (
    !names || has("--dry-run", "--abort", "--ff-only", "-h") || call.name === "push" && has("-n")
  ) return;
  // The last one wins, and git accepts any unambiguous start of an option's name.
  const flag = given.findLast(({ name }) =>
    /^--(no-)?veri(fy?)?$/.test(name) || isCommit && name === "-n"
  )?.name;
  if (flag && !flag.startsWith("--veri")) {
    return { by: flag, hooks: await activeHooks(call, names) };
  }

  const folder = call.settings.findLast(([key]) => isHooksPath(key))?.[1];
  if (folder !== undefined) {
    return { by: "core.hooksPath", hooks: await hooksLeftOut(call, names, folder) };
  }

  for (const [name, value] of Object.entries(env).filter(([, value]) => isKnown(value))) {
    const managers = HOOK_MANAGERS.filter(({ switches, stepsIn }) =>
      lookUp(switches, name)?.test(value) && namesAStep(value, stepsIn, call)
    );
    const isSwitch = SWITCH_NAME.test(name) && !/^(0|false|)$/.test(value);
    if (!managers.length && !isSwitch) continue;
    const hooks = (await activeHooks(call, names)).filter(({ text }) =>
      managers.some(({ sign }) => sign.test(text)) || text.split(/\W+/).includes(name)
    );
    if (hooks.length) return { by: `${name}=${value}`, hooks };
  }
}

function namesAStep(list: string, stepsIn: string | undefined, { folder }: GitCall): boolean {
  const steps = stepsIn && folder &&
    readText(join(findProject(folder).root, stepsIn), MAX_CONFIG_BYTES);
  return !steps || list.split(",").some((name) => steps.includes(name.trim()));
}

async function movedHooks(call: GitCall): Promise<Bypass | undefined> {
  const { operands, has } = parseOptions(call.rest, "-f --file --type");
  const [key = "", value] = /^(un)?set$/.test(operands[0]) ? operands.slice(1) : operands;
  const unsets = has("--unset", "--unset-all") || operands[0] === "unset";
  if (!isHooksPath(key) || !unsets && (value === undefined || has("--get"))) return;
  return {
    by: "Changing core.hooksPath",
    hooks: await hooksLeftOut(call, EVERY_HOOK, unsets ? ".git/hooks" : value),
  };
}

/** To delete a tracked hook can be the task, so that counts only beside a commit or a push. */
async function removedHooks(
  command: SimpleCommand,
  runsHooks: boolean,
): Promise<Bypass | undefined> {
  const { args } = command;
  const manager = HOOK_MANAGERS.find(({ name }) =>
    basename(args[args.indexOf("uninstall") - 1] ?? "-").replace("_", "-") === name
  );
  if (manager && !/^(echo|printf|grep|rg)$/.test(programOf(args))) {
    const hooks = (await activeHooks(command, EVERY_HOOK)).filter(({ text }) =>
      manager.sign.test(text)
    );
    return { by: `Uninstalling ${manager.name}`, hooks };
  }
  const dropsMode = programOf(args) === "chmod" &&
    args.some((word) => /^([ugoa]*-\w*x|0?[0246]\d\d$)/.test(word));
  const paths = withRealPaths(fileEffects(command))
    .filter(({ kind }) => kind === "remove" || kind === "move" || kind === "touch" && dropsMode)
    .map(({ path }) => path)
    .filter((path) => path.includes("/.git/hooks") || runsHooks && /hook|husky/.test(path));
  if (!paths.length) return undefined;
  const hooks = (await activeHooks(command, EVERY_HOOK))
    .filter(({ files }) => files.some((file) => paths.some((path) => isInside(path, file))));
  return { by: `This ${programOf(args)}`, hooks };
}

/** The hooks that git runs now, and would not find in `folder`. */
async function hooksLeftOut(call: GitCall, names: string[], folder: string): Promise<Hook[]> {
  if (!call.folder || !isKnown(folder)) return [];
  const there = resolve(findProject(call.folder).root, folder);
  return (await activeHooks(call, names)).filter(({ name }) => !isExecutable(join(there, name)));
}

async function activeHooks(location: GitLocation, names: string[]): Promise<Hook[]> {
  const folder = await gitIn(location, "rev-parse", "--git-path", "hooks");
  if (!folder) return [];
  return names.flatMap((name) => {
    const file = join(realPath(resolve(location.folder!, folder)), name);
    const files = [file, ...HOOK_MANAGERS.flatMap(({ scriptOf }) => scriptOf?.(file) ?? [])];
    if (!isExecutable(file) || !files.every(exists)) return [];
    const texts = files.map((path) => readText(path, MAX_CONFIG_BYTES));
    return {
      name,
      files,
      text: [basename(join(file, "../..")), basename(join(file, "..")), ...texts].join("\n"),
    };
  });
}

function isHooksPath(key: string): boolean {
  return key.toLowerCase() === "core.hookspath";
}

async function forcedSecrets(call: GitCall): Promise<string[]> {
  const { operands, has } = parseOptions(call.rest);
  if (call.name !== "add" || !has("-f", "--force") || has("-n", "--dry-run", "-u", "--update")) {
    return [];
  }
  const pathspecs = operands.length ? operands.filter(isKnown) : has("-A", "--all") ? [":/"] : [];
  if (!pathspecs.length) return [];
  const ignored = await gitIn(call, "ls-files", "-zoi", "--exclude-standard", "--", ...pathspecs);
  const { isForeign, isSecretFile } = await import("../../lib/catalog/paths.ts");
  return ignored?.split("\0").filter((path) => isSecretFile(path) && !isForeign(path)) ?? [];
}
