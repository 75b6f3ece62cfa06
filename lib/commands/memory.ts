import { dim } from "@std/fmt/colors";
import { dirname } from "@std/path";
import { closestString } from "@std/text";
import { userConfigPath } from "../config/load.ts";
import type { Memory } from "../memory/local_store.ts";
import { GLOBAL, Memories, MEMORY_ID } from "../memory/memories.ts";
import { forgetContext } from "../memory/project_context.ts";
import type { Config } from "../model/config.ts";
import type { Project } from "../model/project.ts";
import { makePrivateFolder } from "../state/records.ts";
import { exists } from "../system/files.ts";
import { messageOf, UserError } from "../system/user_error.ts";
import { writeAtomic } from "../system/write_atomic.ts";
import { appendItem, nodeAt, replaceItem } from "../text/json_text.ts";
import { counted } from "../text/wording.ts";
import type { Command, Flags } from "./cli/command.ts";
import { here } from "./cli/here.ts";
import { table } from "./cli/table.ts";

interface MemoryCall {
  words: string[];
  flags: Flags;
  project: Project;
  config: Config;
  memories: Memories;
}

const MAX_FOUND = 10;
const IS_OFF = "Memory is off, so the agent is given none. To turn it on: gate memory on";

const ACTIONS: Record<string, (call: MemoryCall) => void | Promise<void>> = {
  status,
  on: (call) => turn(true, call),
  off: (call) => turn(false, call),
  list: (call) => show(listed(call), call.flags, "Nothing is remembered here."),
  add,
  search,
  forget,
  sync,
};

export const command: Command = {
  usage: "[ACTION]",
  summary: "Keep what you ask the agent to remember for later sessions",
  details: table([
    ["status", "Say whether memory is on, and where it is kept (the default)"],
    ["on, off", "Switch it, for all projects"],
    ["list", "Show this project's memories and the global ones"],
    ["add TEXT", "Remember a sentence"],
    ["search WORDS", "Show the nearest memories"],
    ["forget ID…|TEXT", "Delete memories by id, or the one that holds TEXT"],
    ["sync", "Send what waits for the Honcho server"],
  ]),
  subcommands: Object.keys(ACTIONS),
  flags: {
    global: { help: "With add: for all projects. With list or forget --all: the global ones" },
    all: { help: "With forget: all of this project's memories, and its saved context" },
    json: { help: "With list or search: print a JSON array" },
  },
  async run([action = "status", ...words], flags) {
    if (!Object.hasOwn(ACTIONS, action)) {
      const nearest = closestString(action || " ", Object.keys(ACTIONS));
      throw new UserError(`Unknown action "${action}". Did you mean "gate memory ${nearest}"?`);
    }
    const needsWords = ["add", "search"].includes(action) || action === "forget" && !flags.all;
    if (needsWords !== words.length > 0) {
      const expected = needsWords ? "needs an argument" : `takes no argument here`;
      throw new UserError(`"gate memory ${action}" ${expected}. See gate memory --help.`);
    }
    const { project, config } = await here();
    const memories = new Memories(project, config.memory, "command");
    await ACTIONS[action]({ words, flags, project, config, memories });
    if (["add", "search", "forget"].includes(action)) {
      await memories.honcho?.sync();
      const trouble = memories.honcho?.trouble();
      if (trouble) console.error(`gate: ${trouble}`);
    }
  },
};

function status({ config, memories }: MemoryCall): void {
  const all = memories.list();
  const global = all.filter(({ scope }) => scope === GLOBAL).length;
  const { honcho } = memories;
  console.log(config.memory.enabled ? "Memory is on." : IS_OFF);
  console.log(`${all.length - global} for this project and ${global} global, on this machine.`);
  if (honcho) console.log(honcho.trouble() ?? `They are also sent to Honcho at ${honcho.address}.`);
}

function turn(on: boolean, { config }: MemoryCall): void {
  if (config.problems.some((problem) => problem.startsWith(userConfigPath()))) {
    throw new UserError(`Cannot switch memory until the mistake in ${userConfigPath()} is fixed`);
  }
  if (config.memory.enabled !== on) switchMemory(on);
  console.log(
    on
      ? 'Memory is on. Say "remember that …" to the agent, or run gate memory add.'
      : "Memory is off. What was saved is kept: see gate memory list.",
  );
}

function listed({ memories, flags }: MemoryCall): Memory[] {
  return memories.list().filter(({ scope }) => !flags.global || scope === GLOBAL);
}

async function add({ words, flags, config, memories }: MemoryCall): Promise<void> {
  const { id, isNew } = await memories.add(words.join(" "), !!flags.global).catch((error) => {
    throw new UserError(`Cannot remember that: ${messageOf(error)}`);
  });
  const scope = flags.global ? "all projects" : "this project";
  console.log(`${isNew ? "Remembered" : "Already remembered"} for ${scope}, as ${id}.`);
  if (!config.memory.enabled) console.log(IS_OFF);
}

async function search({ words, flags, memories }: MemoryCall): Promise<void> {
  const found = await memories.search(words.join(" "), { strict: false });
  show(found.slice(0, MAX_FOUND), flags, "No memory matches.");
}

async function forget(call: MemoryCall): Promise<void> {
  const { flags, project, memories } = call;
  const ids = flags.all
    ? memories.list().filter(({ scope }) => (scope === GLOBAL) === !!flags.global).map((m) => m.id)
    : idsNamed(call);
  const local = new Set(memories.list().map(({ id }) => id));
  await memories.forget(ids);
  if (flags.all && !flags.global) forgetContext(project, memories.honcho);
  const elsewhere = ids.filter((id) => !local.has(id));
  const count = ids.length - elsewhere.length;
  console.log(`Forgot ${counted(count, "memory", "memories")}.`);
  for (const id of elsewhere) {
    console.log(`${id} is not on this machine. Honcho is told to delete it.`);
  }
}

function idsNamed(call: MemoryCall): string[] {
  const { words, memories } = call;
  const known = listed(call);
  if (words.every((word) => MEMORY_ID.test(word))) {
    // Honcho can hold memories that were saved on another machine.
    const unknown = !memories.honcho && words.find((word) => !known.some(({ id }) => id === word));
    if (!unknown) return [...new Set(words)];
    throw new UserError(`No memory here has the id "${unknown}". See gate memory list.`);
  }
  const part = words.join(" ").trim().toLowerCase();
  const holders = known.filter(({ text }) => part && text.toLowerCase().includes(part));
  if (holders.length === 1) return [holders[0].id];
  if (!holders.length) throw new UserError(`No memory here holds "${part}". See gate memory list.`);
  const choice = rowsOf(holders.slice(0, MAX_FOUND));
  throw new UserError(`${holders.length} memories hold "${part}". Name one by its id:\n${choice}`);
}

async function sync({ memories: { honcho } }: MemoryCall): Promise<void> {
  if (!honcho) throw new UserError(`Cannot sync: ${userConfigPath()} names no Honcho server`);
  await honcho.sync();
  const trouble = honcho.trouble();
  if (trouble) throw new UserError(trouble);
  console.log(`Honcho at ${honcho.address} is up to date.`);
}

function show(memories: Memory[], { json }: Flags, whenNone: string): void {
  const plain = memories.map(({ scope, ...rest }) => ({ ...rest, global: scope === GLOBAL }));
  console.log(json ? JSON.stringify(plain, null, 2) : rowsOf(memories) || whenNone);
}

function rowsOf(memories: Memory[]): string {
  // Only the text varies in width, and it comes last.
  return memories.map(({ id, saved, scope, text }) =>
    `${id}  ${dim(`${saved.slice(0, 10)}  ${scope === GLOBAL ? "global " : "project"}`)}  ${text}`
  ).join("\n");
}

/** Sets `memory.enabled` in the user's config, and keeps the rest as it is written. */
function switchMemory(enabled: boolean): void {
  const file = userConfigPath();
  try {
    const stored = exists(file) ? Deno.readTextFileSync(file) : "";
    const [, mark, text] = /^(\ufeff?)([^]*)$/.exec(stored)!;
    makePrivateFolder(dirname(file));
    writeAtomic(file, mark + withSwitch(text, enabled), 0o600);
  } catch (error) {
    throw new UserError(`Cannot change ${file}: ${messageOf(error)}`);
  }
}

function withSwitch(text: string, enabled: boolean): string {
  const [root, memory, setting] = [[], ["memory"], ["memory", "enabled"]]
    .map((path) => nodeAt(text, path));
  if (setting) return replaceItem(text, setting, enabled);
  if (memory) return appendItem(text, memory, enabled, "enabled");
  if (root) return appendItem(text, root, { enabled }, "memory");
  // The file is empty, or has only comments.
  return withSwitch(`${text}${/[^\n]$/.test(text) ? "\n" : ""}{}\n`, enabled);
}
