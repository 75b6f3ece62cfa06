import { join, resolve } from "@std/path";
import type { Config } from "../model/config.ts";
import type { Finding, StopContext } from "../model/gates.ts";
import { exists, readText, statOf } from "../system/files.ts";
import { isExecutable } from "../system/which.ts";
import { type Fields, fieldsOf } from "../text/fields.ts";
import { toolsInSession } from "../turn/journal.ts";
import type { ModuleResult } from "./child/protocol.ts";
import { type ChildLimits, runInChild, runProgram } from "./child/run_in_child.ts";
import { describeFault, type Fault, loggedNotice, readSettingsFile } from "./faults.ts";
import { CODETYPER_HOOKS } from "./locations.ts";

type StopScript = Config["stopScripts"][number];

const DEFAULT_TIMEOUT_MS = 30_000;

export async function runStopScripts(context: StopContext): Promise<Finding[]> {
  const { project: { root }, config, signal } = context;
  const { scripts, faults } = findStopScripts(root, config);
  // Each stop that a broken script did not judge is reported, since silence would mean approval.
  const broken = (fault: Fault): Finding => (
    { ...loggedNotice(context, "error", describeFault(fault)), broken: true }
  );
  const findings = faults.map(broken);
  for (const { script, name = script, timeout } of scripts) {
    const limits = { cwd: root, seconds: (Number(timeout) || DEFAULT_TIMEOUT_MS) / 1000, signal };
    const input = await stopInput(context);
    const { value, error } = await runScript(resolve(root, script), input, limits);
    const { decision, continuePrompt, reason } = Object(value);
    if (decision === "block") {
      const prompt = continuePrompt || reason || "The work is not finished.";
      findings.push({ rule: name, message: String(prompt) });
    } else if (decision !== "approve") {
      const expected = 'expected a decision of "approve" or "block"';
      findings.push(broken({ path: script, reason: error ?? expected }));
    }
  }
  return findings;
}

async function stopInput({ event, session, project, turn }: StopContext) {
  const tools = toolsInSession(session);
  const files = (wanted: string) =>
    turn.changes.filter(({ status }) => status === wanted).map(({ path }) => path);
  const began = statOf(session.path())?.birthtime?.getTime() || tools[0]?.at || Date.now();
  return {
    sessionId: session.id ?? "",
    workingDir: project.root,
    reason: await event.readLastMessage?.() ?? "",
    toolsUsed: [...new Set(tools.flatMap(({ tool, command }) => command ? [tool, command] : tool))],
    filesModified: files("modified"),
    filesCreated: files("added"),
    filesDeleted: files("deleted"),
    duration: Date.now() - began,
  };
}

async function runScript(file: string, input: unknown, limits: ChildLimits): Promise<ModuleResult> {
  if (!exists(file)) return { error: "there is no such file" };
  const interpreter = readText(file)?.match(/^#!(.+)/)?.[1].trim().split(/\s+/);
  if (/\.[cm]?[jt]s$/.test(file) && !(interpreter && isExecutable(file))) {
    return (await runInChild({ kind: "stop-script", input }, [file], limits)).get(file)!;
  }
  const command = isExecutable(file) ? [file] : [...interpreter ?? ["bash"], file];
  const result = await runProgram(command, input, limits);
  const { code, aborted, stderr, answer, failure } = result;
  // A shell also exits with 2 when it cannot parse the script.
  const unparsed = code === 2 &&
    stderr.split("\n").some((line) => line.startsWith(`${file}:`) && /syntax error/i.test(line));
  if (aborted || unparsed || code !== 0 && code !== 2) return failure;
  if (Object(answer).decision !== undefined) return { value: answer };
  const printed = new TextDecoder().decode(result.stdout).trim();
  if (code) return { value: { decision: "block", continuePrompt: stderr.trim() || printed } };
  return /\{\s*["']?decision\b|"decision"\s*:/.test(printed)
    ? { error: "expected its output to end with the decision, as JSON" }
    : { value: { decision: "approve" } };
}

/** The stop scripts of gate's config, then those of codetyper's file in the project. */
export function findStopScripts(root: string, config: Config) {
  const { entries, faults } = readSettingsFile(root, CODETYPER_HOOKS, codetyperScripts);
  const byScript = Map.groupBy([...config.stopScripts, ...entries], ({ script }) => join(script));
  const distinct = [...byScript.values()].map(([first]) => first);
  return { scripts: distinct.filter(({ enabled }) => enabled !== false), faults };
}

/** `hooks` is either a list of entries that name their event, or an object of lists by event. */
function codetyperScripts({ hooks }: Fields): StopScript[] {
  const entries: unknown = Array.isArray(hooks)
    ? hooks.filter((entry) => entry?.event === "Stop")
    : fieldsOf(hooks).Stop ?? [];
  if (Array.isArray(entries) && entries.every((entry) => typeof entry?.script === "string")) {
    return entries;
  }
  throw new Error('expected each Stop hook to have a "script"');
}
