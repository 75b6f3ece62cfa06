import { fieldsOf, textsOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { findFile } from "../_find_file.ts";
import { detected, type Ecosystem, type Kind } from "./_ecosystem.ts";
import { parseJsonc } from "./_json.ts";
import { packageScripts } from "./_package_scripts.ts";
import { chooseScripts } from "./_scripts.ts";

const MANIFEST = /^deno\.jsonc?$/;
const SOURCES = /\.m?[jt]sx?$/;
/** Each of these fails when it finds no file to work on. */
const BUILT_IN: [Kind, string, RegExp][] = [
  ["test", "deno test -A", /(^|[/._])test\.m?[jt]sx?$|__tests__\//],
  ["lint", "deno lint", SOURCES],
  ["typecheck", "deno check .", /\.m?tsx?$/],
];

export const deno: Ecosystem = {
  name: "deno",
  manifest: MANIFEST,
  sources: SOURCES,
  async read(folder) {
    const [file] = folder.namesLike(MANIFEST);
    const manifest = await parseJsonc(folder.read(file));
    const invoke = (task: string) => `deno task ${shellQuote(task)}`;
    const texts = Object.entries(fieldsOf(manifest?.tasks)).map(([name, task]) => {
      const { dependencies, command = task } = fieldsOf(task);
      const steps = [...textsOf(dependencies).map(invoke), ...textsOf(command)];
      return [name, steps.join(" && ")] as const;
    });
    const tasks = [...chooseScripts(folder, file, packageScripts(new Map(texts), invoke)).values()];

    // Beside a package.json with scripts, this file is often there only to publish to JSR.
    const builtIn = folder.read("package.json").includes('"scripts"') ? [] : BUILT_IN;
    const others = builtIn.filter(([kind, , files]) =>
      !tasks.some((task) => task.kind === kind) &&
      (!manifest || findFile(folder, (path) => files.test(path)) !== undefined)
    );
    return [{
      ecosystem: deno.name,
      folder: folder.path,
      name: textsOf(manifest?.name)[0],
      checks: [...tasks, ...others.map(([kind, run]) => detected(folder, kind, run, file))],
      absorbs: () => !!manifest?.workspace,
    }];
  },
};
