import { fieldsOf, lookUp, textsOf } from "../../text/fields.ts";
import { parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { deno, DENO_JSON, denoManifestOf } from "../ecosystems/deno.ts";
import { manifestOf } from "../ecosystems/node.ts";
import { findFile } from "../paths.ts";
import type { Detection, Package, Tool, ToolSample } from "../types.ts";
import { testSource, thrown, TYPE_ERRORS } from "./_javascript.ts";
import { arrowPlace, diagnostic, has, matches, placeOf, sections, total } from "./_reading.ts";
import { onlyFiles } from "./_selecting.ts";
import { jsonKeys } from "./_settings.ts";
import { withArgs } from "./launchers.ts";
import { packageScript } from "./package_managers.ts";

const TEST = /^(\S.*) => (\S.*:\d+:\d+)$|^(\S.*) \(uncaught error\)$/;
const CARETS = /^\s*[~^]+$/;

export const denoTask: Tool = {
  commands: ["deno task"],
  starts(args, folder) {
    const [name, ...rest] = parseOptions(args, "", true).operands;
    const { file, manifest } = denoManifestOf(folder);
    const task = lookUp(fieldsOf(manifest?.tasks), name);
    if (task === undefined) return packageScript(folder, name, rest);
    const { dependencies, command = task } = fieldsOf(task);
    const calls = textsOf(dependencies).map((needed) => `deno task ${shellQuote(needed)}`);
    const texts = [...calls, ...textsOf(command).map((text) => withArgs(text, rest))];
    return texts.map((text) => ({ text, folder, script: { file: folder.pathOf(file), name } }));
  },
};

export const denoTest: Tool = {
  commands: ["deno test"],
  kind: "test",
  settings: [jsonKeys(DENO_JSON, "test", "exclude")],
  only: onlyFiles,
  // Its filter does not see the cases within a `describe`.
  onlyCases: onlyFiles,
  detect: builtIn("deno test -A", /(^|[/._])test\.m?[jt]sx?$|__tests__\//),
  read(lines) {
    const failures = sections(lines, /^ ERRORS$/, /^ FAILURES$/)
      .flatMap((list) => sections(list.body, TEST, /^This error was not caught/))
      .map(({ head: [, name, place, file], body }) => {
        const test = placeOf(place?.replace(/^\.\//, "")) ?? { file: file.replace(/^\.\//, "") };
        return thrown(name ?? "uncaught error", withoutSource(body), test);
      });
    // A test with failed steps is counted, but only its steps are listed.
    const parents = matches(lines, /\.\.\. FAILED \(due to \d+ failed steps?\)/).length;
    const counted = total(lines, /^FAILED \| .*\| (\d+) failed(?: \((\d+) steps?\))?/);
    return {
      failures,
      addsUp: failures.length + parents === counted,
      stoppedEarly: has(lines, / \(uncaught error\)$/),
    };
  },
};

export const denoLint: Tool = {
  commands: ["deno lint"],
  kind: "lint",
  settings: [jsonKeys(DENO_JSON, "lint")],
  detect: builtIn("deno lint", /\.m?[jt]sx?$/),
  read(lines) {
    const failures = sections(lines, /^error\[([a-z][\w/-]+)\]: (.*)/, /^$/)
      .map(({ head, body }) => diagnostic(arrowPlace(body) ?? {}, head[1], [head[2]]));
    return {
      failures,
      addsUp: failures.length === total(lines, /^Found (\d+) problems?\b/) &&
        !has(lines, /^Error linting: /),
    };
  },
};

export const denoCheck: Tool = {
  commands: ["deno check"],
  kind: "typecheck",
  settings: [jsonKeys(DENO_JSON, "compilerOptions")],
  detect: builtIn("deno check .", /\.m?tsx?$/),
  read(lines) {
    const failures = sections(lines, /^(?:error: )?(TS\d+) \[ERROR\]: (.*)/, /^$/)
      .map(({ head, body }) => {
        const { file, line, message } = thrown("", [head[2], ...withoutSource(body)]);
        return diagnostic({ file, line }, head[1], message);
      });
    return { failures, addsUp: failures.length === (total(lines, /^Found (\d+) errors\.$/) || 1) };
  },
};

/** Deno quotes the line of source above a row of carets. */
function withoutSource(body: string[]): string[] {
  return body.filter((line, index) => !CARETS.test(line) && !CARETS.test(body[index + 1] ?? ""));
}

/** Each of Deno's own commands fails when it finds none of its `files`. */
function builtIn(run: string, files: RegExp): Tool["detect"] {
  function check({ place }: Package): Detection | undefined {
    const { file, manifest } = denoManifestOf(place);
    // Beside a package.json with scripts, a deno.json is often there only to publish to JSR.
    if (manifestOf(place).scripts) return undefined;
    return !manifest || findFile(place, (path) => files.test(path))
      ? { run, source: file }
      : undefined;
  }
  return { in: deno, check };
}

export function samples(): ToolSample[] {
  const shared = { needs: { programs: ["deno"] }, files: { "deno.json": {} } };
  const weakened = { "deno.json": { exclude: ["*.ts", "*.js"] } };
  const tests = testSource('import { strict as assert } from "./assert.js"; const it = Deno.test;');
  const assertion = "export const strict = { equal(a, b) { if (a !== b) throw Error(b); } };\n";
  return [
    {
      ...shared,
      ...tests,
      files: { ...shared.files, "assert.js": assertion },
      check: ["test", "deno test -A"],
      weakened,
    },
    { ...shared, ...TYPE_ERRORS, check: ["typecheck", "deno check ."], weakened },
    {
      ...shared,
      check: ["lint", "deno lint"],
      source: { file: "main.ts", old: "const stale = 1;\n", fresh: "const recent = 1;\n" },
      shows: /main\.ts:1 no-unused-vars: `recent` is never used/,
      weakened,
    },
  ];
}
