import { assert, assertEquals } from "@std/assert";
import { join } from "@std/path";
import { compile } from "../../scripts/compile.ts";
import { sandbox } from "../support/sandbox.ts";
import { GATE, NODE_MODULES, ROOT } from "../support/tools.ts";

export const EMPTY_BINARY = join(ROOT, "dist/empty");
const SCRIPTS = { test: "vitest run", lint: "eslint .", typecheck: "tsc" };
const TOOLING = {
  ".prettierrc": "{}\n",
  "eslint.config.js":
    'import ts from "typescript-eslint";\nexport default ts.configs.recommended;\n',
  "lefthook.yml": [
    "format:\n  commands:\n    prettier:\n      run: node_modules/.bin/prettier --write src/edited.ts",
    "checks:\n  parallel: true\n  commands:",
    ...Object.keys(SCRIPTS).map((name) => `    ${name}:\n      run: npm run ${name}`),
    "",
  ].join("\n"),
};
const tsconfig = (include) => ({
  compilerOptions: {
    strict: true,
    noEmit: true,
    skipLibCheck: true,
    module: "nodenext",
    types: [],
  },
  include: [include],
});

/** The lefthook program itself, without the Node script that npm puts in front of it. */
export const LEFTHOOK = join(
  NODE_MODULES,
  `lefthook-${Deno.build.os}-${Deno.build.arch === "x86_64" ? "x64" : "arm64"}/bin/lefthook`,
);

export async function buildEmptyBinary() {
  const entry = join(ROOT, "dist/empty.ts");
  Deno.writeTextFileSync(entry, "Deno.exit(0);\n");
  await compile(entry, EMPTY_BINARY);
}

/** Formatted TypeScript: `count` functions of ten lines. */
export function functions(count, name = "total") {
  return Array.from({ length: count }, (_, n) =>
    [
      `export function ${name}${n}(prices: number[], rate = ${n}): number {`,
      "  let sum = 0;",
      "  for (const price of prices) {",
      "    if (price > 0) {",
      "      sum += price * (1 + rate / 100);",
      "    }",
      "  }",
      "  return Math.round(sum);",
      "}\n",
    ].join("\n")).join("\n");
}

/** Modules of 50 lines, one in ten with a test. */
function sources(folder, count) {
  const files = {};
  for (let n = 0; n < count; n++) {
    files[`${folder}/m${n}.ts`] = functions(5);
    if (n % 10) continue;
    files[`${folder}/m${n}.test.ts`] = 'import { expect, test } from "vitest";\n' +
      `import { total0 } from "./m${n}.js";\n\ntest("adds", () => expect(total0([1, 2])).toBe(3));\n`;
  }
  return files;
}

/** A repository with gate installed. `hook(event)` is the command that Claude Code would run. */
export async function installedIn(files, { tools = [], binary = GATE } = {}) {
  const box = await sandbox({ ...TOOLING, ...files }, { tools });
  box.gateCommand = [binary];
  box.linkPackages(["prettier", "typescript", "eslint", "typescript-eslint", "vitest"]);
  assertEquals((await box.gate(["install", "--agent", "claude"])).code, 0);
  const { hooks } = JSON.parse(box.read("../home/.claude/settings.json"));
  box.hook = (event) => hooks[event][0].hooks[0].command;
  box.env.CLAUDE_PROJECT_DIR = box.root;
  // Git reads a file again and again while its time is that of the index.
  await box.sh("sleep 1.1; git update-index -q --really-refresh; git status --short");
  return box;
}

/** One package that uses tsc, eslint and vitest. Past its 500 files of code, it holds text. */
export function singlePackage(fileCount) {
  const files = {
    "package.json": {
      name: "app",
      type: "module",
      scripts: SCRIPTS,
      devDependencies: { prettier: "*" },
    },
    "tsconfig.json": tsconfig("src"),
    ...sources("src", Math.floor(Math.min(fileCount, 500) / 1.1)),
  };
  for (let n = 500; n < fileCount; n++) files[`data/d${n % 1000}/f${n}.txt`] = `${n}\n`;
  return installedIn(files);
}

/** Twenty packages that depend on the first. The root runs their scripts, or each tool once. */
export function workspace({ fanOut }) {
  const everywhere = Object.keys(SCRIPTS).map((name) => [name, `npm run ${name} --workspaces`]);
  const scripts = fanOut ? Object.fromEntries(everywhere) : SCRIPTS;
  const files = {
    "package.json": {
      name: "all",
      private: true,
      type: "module",
      workspaces: ["packages/*"],
      scripts,
    },
    "tsconfig.json": tsconfig("packages"),
  };
  for (let n = 0; n < 20; n++) {
    const dependencies = n ? { p0: "*" } : {};
    Object.assign(files, sources(`packages/p${n}/src`, 20), {
      [`packages/p${n}/package.json`]: {
        name: `p${n}`,
        type: "module",
        scripts: SCRIPTS,
        dependencies,
      },
      [`packages/p${n}/tsconfig.json`]: tsconfig("src"),
    });
  }
  return installedIn(files);
}

/** A stretch of the TypeScript compiler that makes about 10,000 formatted lines. */
export function largeSource() {
  const compiler = Deno.readTextFileSync(join(NODE_MODULES, "typescript/lib/_tsc.js")).split("\n");
  const first = compiler.findIndex((line) => line.startsWith("// src/compiler/utilities.ts"));
  const last = compiler.findIndex((line, n) => n >= first + 7400 && line.startsWith("function "));
  return compiler.slice(first, last).join("\n");
}

export function withPrettier(file, source) {
  return { "package.json": { devDependencies: { prettier: "*" } }, [file]: source };
}

/** Each round adds an untidy statement to another function of `file`, which must then be tidy. */
export async function untidyEdits(box, file) {
  // Prettier can change its own output once more.
  await box.sh(`for pass in 1 2; do node_modules/.bin/prettier --write ${file}; done`);
  await box.commit();
  const clean = box.read(file);
  const starts = [...clean.matchAll(/^(export )?function .*\{\n/gm)].map((m) =>
    m.index + m[0].length
  );
  const withStatement = (round, text) => {
    const at = starts[round * 7919 % starts.length];
    return clean.slice(0, at) + text + clean.slice(at);
  };
  const prepare = (round) =>
    box.write({ [file]: withStatement(round, `trace( 'step',${round} )\n`) });
  const verify = (_, round) =>
    assert(box.read(file) === withStatement(round, `  trace("step", ${round});\n`));

  const agent = box.session();
  await agent.prompt();
  const filePath = box.path(file);
  const input = agent.payload("PostToolUse", {
    tool_name: "Edit",
    tool_input: { file_path: filePath, old_string: "{", new_string: "{\ntrace()" },
    tool_response: { filePath, originalFile: clean },
  });
  return { input, prepare, verify };
}
