import { basename, extname, join } from "@std/path";
import { listFolder } from "../system/files.ts";
import type { EventKind, Finding, GateContext } from "../types.ts";
import { runInChild } from "./child/run_in_child.ts";
import { codeFolders } from "./locations.ts";
import { keepsHanging, reportFaults } from "./faults.ts";

const CAN_BLOCK: EventKind[] = ["prompt", "before-tool", "after-tool", "subagent-stop", "stop"];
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
  const outcomes = await runInChild(
    { kind: "plugin", input: event.raw },
    paths.map((path) => join(root, path)),
    { cwd: root, seconds: Number(options.timeout), signal },
  );
  return paths.flatMap((path): Finding[] => {
    const { about, value, error, timedOut } = outcomes.get(join(root, path))!;
    if (error !== undefined) return reportFaults(context, [{ path, reason: error, timedOut }]);
    const { block, message } = Object(value);
    if (!block && !message) return [];
    const text = `[${about?.name ?? basename(path, extname(path))}] ${message || "Not allowed"}`;
    // PAW's prompt plugins set `block` only to be heard.
    const isPawNote = event.kind === "prompt" && path.startsWith(".paw/");
    if (block && CAN_BLOCK.includes(event.kind) && !isPawNote) return [{ message: text }];
    return [TAKES_NOTES.includes(event.kind) ? { message: text, warning: true } : { notice: text }];
  });
}
