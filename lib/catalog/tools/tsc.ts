import { join } from "@std/path";
import { exists } from "../../system/files.ts";
import { Folder, topFolderOf } from "../../system/folder.ts";
import { type Fields, fieldsOf, listOf, textOf, textsOf } from "../../text/fields.ts";
import { parseJsonc } from "../../text/jsonc.ts";
import { hasFlag, parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { manifestOf, node } from "../ecosystems/node.ts";
import type { Detection, Package, Tool, ToolSample } from "../types.ts";
import { TYPE_ERRORS } from "./_javascript.ts";
import { diagnostic, sections, total } from "./_reading.ts";

/** The plain form, that of `--pretty`, and an error that has no place. */
const HEAD = /^(?:(\S.*?)(?:\((\d+),\d+\):|:(\d+):\d+ -) )?error (TS\d+): (.*)/;
/** While there are errors of syntax or settings, tsc reports no others. */
const BEFORE_TYPES = /^TS(?:1\d{3}|17\d{3}|5\d{3})$/;

export const tsc: Tool = {
  commands: ["tsc", "vue-tsc", "tsgo"],
  kind: "typecheck",
  buildsUnless: ["--noEmit"],
  writesNothing: isSetToEmitNothing,
  settings: [{ file: /^tsconfig[\w.-]*\.jsonc?$/ }],
  flags: { "never ends": ["-w"] },
  bails: ["--stopBuildOnErrors"],
  sweeps: (root, member) =>
    textsOf(tsconfigOf(root).include).some((glob) =>
      [".", topFolderOf(member.pathFrom(root))].includes(topFolderOf(glob))
    ),
  // An incremental project writes its state even with --noEmit, so that goes outside the project.
  addedArgs(args, storage, folder) {
    const emits = !args.includes("--noEmit") && !isSetToEmitNothing(args, folder);
    return emits || hasFlag(args, "-b", "--build", "--incremental", "--tsBuildInfoFile")
      ? []
      : ["--incremental", "--tsBuildInfoFile", storage("tsbuildinfo")];
  },
  harmless: /^--pretty$/,
  detect: { in: node, check: detectCompiler },
  read(lines, { words, folder }) {
    const failures = sections(lines, HEAD, /^(?! {2})/)
      .map(({ head: [, file, line, prettyLine, code, text], body }) =>
        diagnostic({ file, line: Number(line ?? prettyLine) || undefined }, code, [text, ...body])
      );
    const counted = total(lines, /^Found (\d+) errors?(?: in .*|\.)$/);
    return {
      failures,
      addsUp: !counted || counted === failures.length,
      stoppedEarly: failures.every(({ name }) => BEFORE_TYPES.test(name)) ||
        failures.some(({ file }) => !file || file.endsWith(".json")) ||
        hasFlag(words, "-b", "--build") && !buildsPastErrors(folder),
    };
  },
};

/** A build also compiles the projects that this one refers to, whatever its own settings. */
function isSetToEmitNothing(args: string[], folder: Folder): boolean {
  const project = parseOptions(args, "-p --project").value("-p", "--project") ?? ".";
  const settings = folder.parsed(settingsFileOf(project), parseJsonc);
  return !hasFlag(args, "-b", "--build", "--noEmit") &&
    fieldsOf(settings?.compilerOptions).noEmit === true;
}

/** A project is named by its file or by its folder. */
function settingsFileOf(project: string): string {
  return join(project, project.endsWith(".json") ? "" : "tsconfig.json");
}

/** Before 5.6, a build skipped the projects that depend on one with errors. */
function buildsPastErrors({ lineage }: Folder): boolean {
  const manifests = lineage.map((above) => manifestOf(above.at("node_modules/typescript")));
  return /^(5\.[6-9]|[6-9]\.)/.test(textOf(...manifests.map(({ version }) => version)) ?? "");
}

function tsconfigOf(folder: Folder): Fields {
  return folder.parsed("tsconfig.json", parseJsonc) ?? {};
}

/** For a package that has a tsconfig.json and its own compiler. */
function detectCompiler({ place, members = [] }: Package): Detection | undefined {
  const compiler = place.has("tsconfig.json") &&
    ["vue-tsc", "tsc"].find((name) =>
      place.lineage.some((above) => exists(above.absolute(`node_modules/.bin/${name}`)))
    );
  const { files, include, references } = tsconfigOf(place);
  const hasInputs = [files, include].flatMap(textsOf).length > 0;
  // At the root of a workspace, such a file is only there for the members to extend.
  if (!compiler || members.length && !hasInputs) return undefined;

  // With references and no input of its own, tsc would pass without looking at anything.
  const projects = (hasInputs ? [] : listOf(references)).flatMap((r) => textsOf(fieldsOf(r).path))
    .map(settingsFileOf);
  // A project that refers to another reads its build, which only `tsc -b` keeps up to date.
  const refers = (file: string) => listOf(place.parsed(file, parseJsonc)?.references).length > 0;
  if (hasInputs ? refers("tsconfig.json") : projects.some(refers)) {
    return { run: `${compiler} -b`, source: "tsconfig.json", inCopy: true };
  }
  const calls = projects.map((file) => `${compiler} --noEmit -p ${shellQuote(file)}`);
  return { run: calls.join(" && ") || `${compiler} --noEmit`, source: "tsconfig.json" };
}

export function samples(): ToolSample[] {
  const config = (more = {}) => ({ compilerOptions: { types: [], lib: ["es5"], ...more } });
  return [{
    needs: { packages: ["typescript"] },
    files: { "package.json": {}, "tsconfig.json": config() },
    check: ["typecheck", "tsc --noEmit"],
    ...TYPE_ERRORS,
    weakened: { "tsconfig.json": config({ noCheck: true }) },
  }];
}
