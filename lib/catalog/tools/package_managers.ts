// npm, pnpm, yarn and bun, and the programs that run several of a package's scripts.
import { relative } from "@std/path";
import { escape } from "@std/regexp";
import { Folder } from "../../system/folder.ts";
import { fieldsOf, listOf, lookUp } from "../../text/fields.ts";
import { parseJsonc } from "../../text/jsonc.ts";
import { hasFlag, parseOptions } from "../../text/parse_options.ts";
import { managerOf, PACKAGE_JSON, scriptCall, scriptsOf } from "../ecosystems/node.ts";
import type { Body, FanOut, MemberOutput, Tool } from "../types.ts";
import { has, matches } from "./_reading.ts";
import { linesLike } from "./_settings.ts";
import { launched, withArgs } from "./launchers.ts";

const VALUED = "--prefix -C --dir --cwd --filter -F --workspace --loglevel --reporter";
const INSTALLING = ["install", "i", "add", "dlx"];
const ALIASES: Record<string, string> = { t: "test", tst: "test" };
const FILTERS = ["--filter", "-F", "--workspace", "--scope", "--since", "--include", "--exclude"];

export const packageManagers: Tool[] = [
  {
    commands: ["npm"],
    settings: [linesLike(/^\.npmrc$/, /^ *(script-shell|ignore-scripts) *=/)],
    starts: (args, folder) => runScript(args, folder, { takesFlags: true }),
    fansOut(args) {
      const all = args.includes("--workspaces") || args.includes("-ws");
      return fanOutIf(all || hasFlag(args, "--workspace", "-w"), args, {
        goesOn: all,
        onlySome: !all,
      });
    },
    split: splitNpm,
    cannotStart: [/^npm (?:error|ERR!) npx canceled due to missing packages.*/m],
    noise:
      /^> (\S+@\S+ )?[\w:.-]+( \/.*)?\n> .*\n$|^npm (notice|warn|(error|ERR!)($| (Lifecycle|code|path|workspace|location|command|A ))).*/m,
  },
  {
    commands: ["pnpm"],
    starts: (args, folder) => runScript(args, folder, { runsPrograms: true }),
    fansOut: (args) =>
      fanOutIf(hasFlag(args, "-r", "--recursive", "recursive", "--filter", "-F"), args, {
        goesOn: args.includes("--no-bail"),
      }),
    // Only pnpm names a package by its folder.
    split: (lines, folder) =>
      has(lines, /^Scope: /)
        ? splitPrefixed(
          lines,
          (name, task) => ({ folder: folder.at(name), command: `pnpm run ${task}` }),
        )
        : [],
    cannotStart: [/Network access disabled by the environment/],
    noise: /^ ?\[?ELIFECYCLE.*/m,
  },
  {
    commands: ["yarn"],
    starts: (args, folder) => runScript(args, folder, { runsPrograms: true }),
    fansOut: (args) =>
      fanOutIf(
        /^workspaces?$/.test(args[0]),
        args,
        args[0] === "workspace" ? { onlySome: true } : {},
      ),
    cannotStart: [
      /Couldn't find the node_modules state file|.* doesn't seem to have been installed/,
    ],
    noise:
      /^(\$ |yarn (run|workspaces) v|info Visit |error Command failed|warning package\.json).*/m,
  },
  {
    commands: ["bun"],
    starts: (args, folder) => runScript(args, folder, { runsPrograms: true }),
    fansOut: bunFanOut,
    split: (lines, folder) =>
      has(lines, /^\S+ \S+: Exited with code /)
        ? splitPrefixed(lines, () => ({ folder, command: "" }))
        : [],
    cannotStart: [/^(?:bun: )?command not found: (\S+)$/m],
    noise: /^error: script ".*/m,
  },
  {
    commands: ["npm", "pnpm", "yarn", "bun"].flatMap((name) =>
      INSTALLING.map((verb) => `${name} ${verb}`)
    ).concat("npm ci", "bun ci"),
    effect: "installs programs",
  },
  { commands: ["node --run"], starts: (args, folder) => packageScript(folder, args[1], []) },
  {
    commands: ["run-s", "run-p", "npm-run-all", "npm-run-all2"],
    starts: (args, folder) =>
      parseOptions(args, "--max-parallel").operands.flatMap((task) => scriptsLike(folder, task)),
  },
  {
    commands: ["concurrently", "conc"],
    starts: (args, folder) =>
      parseOptions(
        args,
        "-n --names -c --prefix-colors -m --max-processes -p --prefix -s --success",
      )
        .operands.flatMap((text) => {
          const [, task] = text.match(/^(?:npm|pnpm|yarn|bun):(.*)/) ?? [];
          return task ? scriptsLike(folder, task) : { text, folder, isIndependent: true };
        }),
  },
  {
    commands: ["turbo"],
    fansOut(args, folder) {
      const [file = "turbo.json"] = folder.namesLike(/^turbo\.jsonc?$/);
      const { tasks, pipeline } = folder.parsed(file, parseJsonc) ?? {};
      const buildsFirst = Object.entries(fieldsOf(tasks ?? pipeline)).some(([name, task]) =>
        args.includes(name.split("#").at(-1)!) && listOf(fieldsOf(task).dependsOn).length > 0
      );
      return fanOutIf(true, args, { buildsFirst });
    },
  },
  {
    commands: ["lerna run", "nx run-many", "wsrun"],
    fansOut: (args, folder) => fanOutIf(true, args, { buildsFirst: folder.has("nx.json") }),
  },
];

/** A script with its pre and post scripts. */
export function packageScript(folder: Folder, name: string, args: string[]): Body[] | undefined {
  const scripts = scriptsOf(folder);
  if (!scripts.has(name)) return undefined;
  return [`pre${name}`, name, `post${name}`].filter((each) => scripts.has(each)).map((each) => ({
    text: each === name ? withArgs(scripts.get(each)!, args) : scripts.get(each)!,
    folder,
    script: { file: folder.pathOf(PACKAGE_JSON), name: each },
    isHook: each !== name,
    needsRunner: /\$\{?npm_/.test(scripts.get(each)!),
  }));
}

/** npm `takesFlags` after a script's name for itself. The others run a program that is no script. */
function runScript(args: string[], from: Folder, { takesFlags = false, runsPrograms = false }) {
  const first = parseOptions(args, VALUED, !takesFlags);
  const [verb, ...afterVerb] = first.operands;
  const folder = from.at(first.value("--prefix", "-C", "--dir", "--cwd") ?? ".");
  if (verb === "exec" || verb === "x") return launched(afterVerb, folder);
  const words = /^run(-script)?$/.test(verb)
    ? parseOptions(afterVerb, VALUED, true).operands
    : first.operands;
  const [name = "", ...rest] = words.filter((word) => word !== "--");
  // As in `pnpm run "/^lint:/"`.
  const [, prefix] = name.match(/^\/\^?([\w:-]+)/) ?? [];
  if (prefix) return scriptsLike(folder, `${prefix}*`);
  return packageScript(folder, lookUp(ALIASES, name) ?? name, rest) ??
    (runsPrograms && name ? launched(words, folder) : undefined);
}

/** The calls of the scripts that a task such as `lint:*` or `test -- -u` names. */
function scriptsLike(folder: Folder, task: string): Body[] {
  const [glob, ...args] = task.split(" ");
  const pattern = new RegExp(`^${glob.split(/\*+/).map(escape).join(".*")}$`);
  const names = glob.includes("*")
    ? [...scriptsOf(folder).keys()].filter((n) => pattern.test(n))
    : [glob];
  return names.map((name) => (
    { text: withArgs(scriptCall(managerOf(folder), name), args), folder, isIndependent: true }
  ));
}

export function bunFanOut(args: string[]): FanOut | undefined {
  return fanOutIf(hasFlag(args, "--filter", "-F", "--workspaces"), args);
}

function fanOutIf(fansOut: boolean, args: string[], more?: Partial<FanOut>): FanOut | undefined {
  const scripts = args.flatMap((word) => word.split(/[=,]/)).map((word) =>
    lookUp(ALIASES, word) ?? word
  );
  return fansOut
    ? { scripts, onlySome: hasFlag(args, ...FILTERS, "--affected"), ...more }
    : undefined;
}

/** npm says where a script failed after that script's output. */
function splitNpm(lines: string[], root: Folder): MemberOutput[] {
  const outputs: MemberOutput[] = [];
  let start = 0;
  lines.forEach((line, end) => {
    const path = line.match(/^npm (?:error|ERR!) +(?:at )?location:? (\/.*)/)?.[1];
    if (!path) return;
    const printed = lines.slice(start, end);
    const name = matches(printed, /^npm \S+ Lifecycle script `(.+)` failed/)[0]?.[1];
    const folder = root.at(relative(root.absolute(), path));
    outputs.push({ folder, command: name ? `npm run ${name}` : "", lines: printed });
    start = end;
  });
  return outputs;
}

/** For lines that begin with a package and its task. */
function splitPrefixed(
  lines: string[],
  originOf: (name: string, task: string) => Omit<MemberOutput, "lines">,
): MemberOutput[] {
  const prefixed = matches(lines, /^([\w@./-]+) ([\w:.-]+):(?: (.*))?$/);
  return [...Map.groupBy(prefixed, ([, name, task]) => `${name} ${task}`).values()]
    .map((printed) => (
      { ...originOf(printed[0][1], printed[0][2]), lines: printed.map(([, , , text = ""]) => text) }
    ))
    .filter((output) => has(output.lines, /^Failed$|^Exited with code [1-9]/));
}
