import { dirname, join } from "@std/path";
import { exists } from "../../system/files.ts";
import { fieldsOf, textsOf } from "../../text/fields.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { Folder } from "../_folder.ts";
import { parseJsonc } from "./_json.ts";

/** The type check of a package that has a tsconfig.json and its own compiler, but no script. */
export async function tscCommand(folder: Folder, hasMembers: boolean): Promise<string | undefined> {
  if (!folder.has("tsconfig.json")) return undefined;
  const compiler = ["vue-tsc", "tsc"].find((name) =>
    folder.lineage.some((above) => exists(above.absolute(`node_modules/.bin/${name}`)))
  );
  if (!compiler) return undefined;
  const config = await parseJsonc(folder.read("tsconfig.json")) ?? {};
  const inputs = [...textsOf(config.files), ...textsOf(config.include)];
  // At the root of a workspace, such a file is only there for the members to extend.
  if (hasMembers && !inputs.length) return undefined;

  // With references and no input of its own, tsc would pass without looking at anything.
  const references = [config.references ?? []].flat().flatMap((r) => textsOf(fieldsOf(r).path));
  const files = references.length && !inputs.length
    ? references.map((path) => join(path, path.endsWith(".json") ? "" : "tsconfig.json"))
    : ["tsconfig.json"];
  const commands = await Promise.all(files.map(async (file) => {
    const project = file === "tsconfig.json" ? "" : ` -p ${shellQuote(file)}`;
    const tidy = await isIncremental(folder, file) ? " --tsBuildInfoFile /dev/null" : "";
    return `${compiler} --noEmit${project}${tidy}`;
  }));
  return commands.join(" && ");
}

/** Such a project writes a .tsbuildinfo file even with --noEmit. */
async function isIncremental(folder: Folder, file: string, depth = 0): Promise<boolean> {
  const text = folder.read(file) || folder.read(`${file}.json`);
  const config = text && depth < 5 && await parseJsonc(text) || {};
  const { incremental, composite } = fieldsOf(config.compilerOptions);
  if ((incremental ?? composite) !== undefined) return !!(incremental || composite);
  const bases = textsOf(config.extends).flatMap((base) =>
    base.startsWith(".")
      ? [join(dirname(file), base)]
      : folder.lineage.map((_, up) => `${"../".repeat(up)}node_modules/${base}`)
  );
  const answers = await Promise.all(bases.map((base) => isIncremental(folder, base, depth + 1)));
  return answers.includes(true);
}
