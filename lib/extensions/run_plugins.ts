import { basename, extname, join } from "@std/path";
import type { EventKind } from "../model/events.ts";
import type { Finding, GateContext } from "../model/gates.ts";
import { appendRecord, readRecords } from "../state/records.ts";
import { listFolder, remove } from "../system/files.ts";
import { nameFor } from "../system/hash.ts";
import { counted } from "../text/wording.ts";
import { runInChild } from "./child/run_in_child.ts";
import { keepsHanging, loggedNotice, reportFaults } from "./faults.ts";
import { codeFolders, pluginDenialsFolder } from "./locations.ts";

/** The events that a plugin can block outright. Before a tool, a block is a counted denial. */
const CAN_BLOCK: EventKind[] = ["prompt", "after-tool", "subagent-stop", "stop"];
/** At other events, a message that blocks nothing goes to the person. */
const TAKES_NOTES: EventKind[] = ["session-start", "prompt", "before-tool", "after-tool"];

/** The root-relative files of a hook's plugins, in the order in which they run. */
export function findPlugins(root: string, hook: string): string[] {
  return codeFolders(root, `plugins/${hook}`).flatMap((folder) => {
    const names = listFolder(join(root, folder)).map(({ name }) => name);
    const isPlugin = (name: string) =>
      /^[^._].*(?<!\.(d|test|spec))\.[cm]?[jt]s$/s.test(name) &&
      // PAW builds x.ts into x.mjs beside it.
      !(name.endsWith(".ts") && names.includes(name.replace(/ts$/, "mjs")));
    return names.filter(isPlugin).map((name) => `${folder}/${name}`);
  });
}

export async function runPlugins(context: GateContext<EventKind>, hook: string) {
  const { event, project: { root }, options, signal } = context;
  const paths = findPlugins(root, hook).filter((path) => !keepsHanging(context, path));
  const limits = { cwd: root, seconds: Number(options.timeout), signal };
  const results = await runInChild({ kind: "plugin", input: event.raw }, paths, limits);
  return paths.flatMap((path): Finding[] => {
    const { about, value, error, timedOut } = results.get(path)!;
    if (error !== undefined) return reportFaults(context, [{ path, reason: error, timedOut }]);
    const { block, message } = Object(value);
    // A plugin that lets the agent read, but do nothing else, is still a dead end.
    if (!block && event.kind === "before-tool" && event.tool.kind !== "read") {
      remove(denialsPath(context, path));
    }
    if (!block && !message) return [];
    const text = `[${about?.name ?? basename(path, extname(path))}] ${message || "Not allowed"}`;
    if (block && event.kind === "before-tool") return [deny(context, path, text)];
    // PAW's prompt plugins set `block` only to be heard.
    const isPawNote = event.kind === "prompt" && path.startsWith(".paw/");
    if (block && CAN_BLOCK.includes(event.kind) && !isPawNote) return [{ message: text }];
    return [TAKES_NOTES.includes(event.kind) ? { message: text, warning: true } : { notice: text }];
  });
}

/** Past the bound on a run of denials, the plugin only warns and the person hears of each call. */
function deny(context: GateContext<EventKind>, path: string, message: string): Finding {
  const file = denialsPath(context, path);
  const { length } = readRecords(file);
  // A run of denials that cannot be counted would have no end.
  if (length < Number(context.options.maxDenials) && appendRecord(file, {})) return { message };
  const notice = `a call that ${path} objects to was not denied, after ` +
    `${counted(length, "denial")} in a row: ${message}`;
  return { message, warning: true, ...loggedNotice(context, "bypass", notice) };
}

function denialsPath(context: GateContext<EventKind>, path: string): string {
  const { event, project } = context;
  return join(pluginDenialsFolder(context), nameFor(`${event.subagentId} ${project.root}/${path}`));
}
