import { isTestFile } from "../../project/file_kinds.ts";
import { shellQuote } from "../../system/shell_quote.ts";
import { holdsFile } from "../_holds_file.ts";
import { detected, type Ecosystem, KINDS } from "./_ecosystem.ts";
import { fieldsOf, parseJsonc, textsOf } from "./_json.ts";
import { chooseScript, packageScripts } from "./_scripts.ts";

const MANIFEST = /^deno\.jsonc?$/;
const TEST_FILE = /(^|[/._])test\.m?[jt]sx?$|__tests__\//;

export const deno: Ecosystem = {
  name: "deno",
  manifest: MANIFEST,
  sources: /\.m?[jt]sx?$/,
  async read(folder) {
    const [file] = folder.namesLike(MANIFEST);
    const manifest = await parseJsonc(folder.read(file));
    const invoke = (task: string) => `deno task ${shellQuote(task)}`;
    const texts = Object.entries(fieldsOf(manifest?.tasks)).map(([name, task]) => {
      const { dependencies, command = task } = fieldsOf(task);
      const steps = [...textsOf(dependencies).map(invoke), ...textsOf(command)];
      return [name, steps.join(" && ")] as const;
    });
    const tasks = packageScripts(new Map(texts), invoke);

    // Beside a package.json, this file is often there only to publish to JSR.
    const isDenoProject = !folder.has("package.json") || folder.has("deno.lock");
    const hasTests = () => holdsFile(folder, (path) => isTestFile(path) && TEST_FILE.test(path));
    const builtIn = {
      test: () => (!manifest || hasTests()) && "deno test -A",
      lint: () => holdsFile(folder, (path) => deno.sources!.test(path)) && "deno lint",
      typecheck: () => holdsFile(folder, (path) => /\.m?tsx?$/.test(path)) && "deno check .",
    };
    const checks = KINDS.flatMap((kind) => {
      const { script: _, ...task } = chooseScript(tasks, kind, invoke) ?? {};
      if ("run" in task) return [detected(folder, kind, task.run, file, task)];
      const run = isDenoProject && builtIn[kind]();
      return run ? [detected(folder, kind, run, file)] : [];
    });
    const absorbs = () => !!manifest?.workspace;
    const [name] = textsOf(manifest?.name);
    return [{ ecosystem: deno.name, folder: folder.path, name, checks, absorbs }];
  },
};
