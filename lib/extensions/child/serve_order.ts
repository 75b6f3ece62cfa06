import { basename, join, normalize, resolve } from "@std/path";
import { gitInShell } from "../../system/git.ts";
import { print } from "../../system/stdio.ts";
import { messageOf } from "../../system/user_error.ts";
import { matching } from "../gates/applies_to.ts";
import { loadModule } from "./_load_module.ts";
import type { ChildOrder, ChildReport, ChildTask, GateRequest, ModuleInfo } from "./protocol.ts";

type Exports = Record<string, unknown>;

interface LoadedGate extends ModuleInfo {
  check(context: object): unknown;
}

interface Job {
  about?: ModuleInfo;
  run(): unknown;
}

/** The child's side: loads each module, runs it, and reports as it goes. */
export async function serveOrder(): Promise<void> {
  // What one module leaves behind must not end another's work.
  for (const event of ["error", "unhandledrejection"]) {
    addEventListener(event, (raised) => raised.preventDefault());
  }
  const { task, modules, marker }: ChildOrder = await new Response(Deno.stdin.readable).json();
  const cwd = Deno.cwd();
  const send = (report: ChildReport) => print(`\n${marker}${JSON.stringify(report)}`);
  const fail = (module: string, error: unknown, about?: ModuleInfo) =>
    send({ module, outcome: { about, error: messageOf(error).split("\n")[0] } });
  const begin = (module: string) => (Deno.chdir(cwd), send({ module }));

  const jobs = new Map<string, Job>();
  for (const module of modules) {
    begin(module);
    try {
      jobs.set(module, jobFor(task, module, await loadModule(resolve(cwd, module))));
    } catch (error) {
      fail(module, error);
    }
  }
  while (jobs.size) {
    const waiting = [...jobs];
    const ids = waiting.map(([, { about }]) => about?.id);
    const ready = waiting.find(([, job]) => !job.about?.dependsOn?.some((id) => ids.includes(id)));
    const [module, job] = ready ?? waiting[0];
    jobs.delete(module);
    begin(module);
    try {
      if (!ready) throw new Error(`dependsOn forms a cycle among ${ids.join(", ")}`);
      send({ module, outcome: { about: job.about, value: await job.run() } });
    } catch (error) {
      fail(module, error, job.about);
    }
  }
}

function jobFor(task: ChildTask, module: string, exports: Exports): Job {
  if (task.kind === "stop-script") {
    const script = stopFunction(exports);
    return { run: () => script(task.input) };
  }
  if (task.kind === "plugin") {
    const plugin = Object(exports.plugin ?? exports.default);
    // A module that exports no plugin is a neighbour that plugins import.
    if (!exports.plugin && !plugin.run) return { run: () => undefined };
    return { about: { name: plugin.name }, run: () => plugin.run(task.input, null) };
  }
  const gate: LoadedGate = Object(exports.gate ?? exports.default);
  if (typeof gate.check !== "function") {
    throw new Error("expected it to export `gate`, an object with a `check` method");
  }
  const about = {
    id: String(gate.id ?? basename(module).split(".gate.")[0]),
    name: gate.name,
    severity: gate.severity,
    appliesTo: [gate.appliesTo ?? []].flat().map(String),
    dependsOn: [gate.dependsOn ?? []].flat(),
  };
  if (task.kind === "describe" || task.skip.includes(about.id)) return { about, run: () => {} };
  return { about, run: () => runGate(gate, module, task.request) };
}

function stopFunction(exports: Exports): (input: unknown) => unknown {
  const names = Object.keys(exports).filter((name) => typeof exports[name] === "function");
  const likely = [/^default$/, /stop/i, /./].map((hint) => names.filter((name) => hint.test(name)));
  const name = likely.find((matches) => matches.length === 1)?.[0];
  if (name) return exports[name] as (input: unknown) => unknown;
  throw new Error(`expected a default export or one exported function, but found ${names.length}`);
}

/** Gives the gate's result, or undefined when none of the changed files concerns it. */
async function runGate(gate: LoadedGate, module: string, request: GateRequest) {
  const { rootDir, mode, files } = request;
  const full = mode === "full";
  if (!full && !(await matching(files, gate.appliesTo)).length) return undefined;
  const defaultFolders = module.startsWith(".paw/") ? ["src"] : ["."];
  const result = await gate.check({
    rootDir,
    mode,
    staged: false,
    changedFiles: full ? null : new Set(files),
    targetFiles: (appliesTo = gate.appliesTo, scanDirs = defaultFolders) =>
      matching(full ? within(files, scanDirs) : files, appliesTo),
    readFile: async (path: string) =>
      new TextDecoder().decode(await Deno.readFile(resolve(rootDir, path))),
    git: (command: string) => gitInShell(rootDir, command),
  });
  return result ?? null;
}

function within(files: string[], folders: string[]): string[] {
  const prefixes = folders.map((folder) => join("/", normalize(folder), "/"));
  return files.filter((file) => prefixes.some((prefix) => `/${file}/`.startsWith(prefix)));
}
