import { parse } from "@std/jsonc";
import { join, resolve } from "@std/path";
import type { Config } from "../model/config.ts";
import type { Finding, StopContext } from "../model/gates.ts";
import { MAX_CONFIG_BYTES } from "../model/limits.ts";
import { log } from "../state/log.ts";
import { exists, readText, statOf } from "../system/files.ts";
import { messageOf } from "../system/user_error.ts";
import { isExecutable } from "../system/which.ts";
import { toolsInSession } from "../turn/journal.ts";
import type { Outcome } from "./child/protocol.ts";
import { type Limits, runInChild, runProgram } from "./child/run_in_child.ts";
import { describeFault, type Fault } from "./faults.ts";
import { CODETYPER_HOOKS } from "./locations.ts";

type StopScript = Config["stopScripts"][number];

const DEFAULT_TIMEOUT_MS = 30_000;

export async function runStopScripts(context: StopContext): Promise<Finding[]> {
  const { project: { root }, config, session, signal } = context;
  const { scripts, faults } = findStopScripts(root, config);
  // Each stop that a broken script did not judge is reported, since silence would mean approval.
  const broken = (fault: Fault): Finding => {
    const notice = describeFault(fault);
    log({ type: "error", message: notice, project: root, session: session.id });
    return { notice, broken: true };
  };
  const findings = faults.map(broken);
  for (const { script, name = script, timeout } of scripts) {
    const limits = { cwd: root, seconds: (Number(timeout) || DEFAULT_TIMEOUT_MS) / 1000, signal };
    const { value, error } = await runScript(
      resolve(root, script),
      await stopInput(context),
      limits,
    );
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

async function runScript(file: string, input: unknown, limits: Limits): Promise<Outcome> {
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

/** Those of gate's config, then those of codetyper's file in the project. */
export function findStopScripts(
  root: string,
  config: Config,
): { scripts: StopScript[]; faults: Fault[] } {
  const all = [...config.stopScripts];
  const faults: Fault[] = [];
  try {
    all.push(...codetyperScripts(readText(join(root, CODETYPER_HOOKS), MAX_CONFIG_BYTES)));
  } catch (error) {
    faults.push({ path: CODETYPER_HOOKS, reason: messageOf(error) });
  }
  const distinct = [...Map.groupBy(all, ({ script }) => join(script)).values()].map(([one]) => one);
  return { scripts: distinct.filter(({ enabled }) => enabled !== false), faults };
}

/** `hooks` is either a list of entries that name their event, or an object of lists by event. */
function codetyperScripts(text: string | undefined): StopScript[] {
  const { hooks = [] } = Object(text?.trim() && parse(text));
  const entries: unknown = Array.isArray(hooks)
    ? hooks.filter((entry) => entry?.event === "Stop")
    : hooks?.Stop ?? [];
  if (Array.isArray(entries) && entries.every((entry) => typeof entry?.script === "string")) {
    return entries;
  }
  throw new Error('expected each Stop hook to have a "script"');
}
