import { assert, assertEquals } from "@std/assert";
import { dirname, join } from "@std/path";
import { escape } from "@std/regexp";
import { FORMATTERS } from "../../formatters/mod.ts";
import { ECOSYSTEMS } from "../../lib/catalog/ecosystems/mod.ts";
import { hazardousTools } from "../../lib/catalog/hazards.ts";
import { ROOT_MANIFESTS } from "../../lib/catalog/hot_names.ts";
import { splitSource } from "../../lib/catalog/split_source.ts";
import { TOOLS } from "../../lib/catalog/tools/mod.ts";
import { ROOT } from "../support/tools.ts";

/** A part may import from itself and from the rows after its own. */
const LAYERS = [
  ["main.ts"],
  ["commands"],
  ["hooks"],
  ["gates"],
  ["agents", "sdd", "checks", "weakening", "format", "extensions", "memory", "telemetry"],
  ["formatters", "turn"],
  ["config", "scripts"],
  ["shell"],
  ["project", "state"],
  ["catalog"],
  ["system", "text"],
  ["model"],
];

/** The only imports between parts of one row. */
const SIDEWAYS = [
  "agents → sdd",
  "sdd → checks",
  "sdd → format",
  "sdd → weakening",
  "checks → weakening",
  "memory → sdd",
  "project → state",
  "text → system",
];

function filesIn(folder) {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(join(folder, name)) : join(folder, name)
  );
}

const SOURCES = new Map(
  ["main.ts", ...["lib", "gates", "formatters"].flatMap(filesIn)]
    .filter((path) => !path.endsWith(".d.ts"))
    .map((path) => [path, splitSource(path, Deno.readTextFileSync(join(ROOT, path)))]),
);

const IMPORTS = [...SOURCES].flatMap(([from, { codeAndStrings }]) =>
  [...codeAndStrings.matchAll(/\b(?:(?:import|export) [^;"]*?from |import\()"(\.[^"]+)"/g)]
    .map(([, target]) => ({ from, to: join(dirname(from), target) }))
).filter(({ to }) => SOURCES.has(to));

const partOf = (path) => path.replace(/^lib\//, "").split("/")[0];
const layerOf = (path) => LAYERS.findIndex((parts) => parts.includes(partOf(path)));
const named = (imports) => imports.map(({ from, to }) => `${from} → ${to}`);
const matching = (pattern, allowed) =>
  [...SOURCES].filter(([path, text]) => !allowed.test(path) && pattern.test(text.codeAndStrings))
    .map(([path]) => path);

Deno.test("imports point down the layers", () => {
  assertEquals([...SOURCES.keys()].filter((path) => layerOf(path) < 0), []);
  assertEquals(named(IMPORTS.filter(({ from, to }) => layerOf(to) < layerOf(from))), []);
});

Deno.test("parts of one layer import each other only where that is listed", () => {
  const sideways = IMPORTS.filter(({ from, to }) => layerOf(from) === layerOf(to))
    .filter(({ from, to }) => partOf(from) !== partOf(to))
    .filter(({ from, to }) => !SIDEWAYS.includes(`${partOf(from)} → ${partOf(to)}`));
  assertEquals(named(sideways), []);
});

Deno.test("no modules import each other in a circle, not even their types", () => {
  let edges = IMPORTS;
  for (let count = 0; count !== edges.length;) {
    count = edges.length;
    const [importers, imported] = ["from", "to"].map((end) => new Set(edges.map((e) => e[end])));
    edges = edges.filter(({ from, to }) => importers.has(to) && imported.has(from));
  }
  assertEquals(named(edges), []);
});

Deno.test("what every hook loads holds no catalogue and no shell parser", () => {
  const loaded = new Set(["lib/commands/hook.ts"]);
  for (const path of loaded) {
    const imports = SOURCES.get(path).codeAndStrings.matchAll(
      /^import (?!type)[^;"]*"(\.[^"]+)"/gm,
    );
    for (const [, target] of imports) loaded.add(join(dirname(path), target));
  }
  assertEquals([...loaded].filter((path) => /^lib\/(catalog|shell)\//.test(path)).sort(), [
    "lib/catalog/hot_names.ts",
    "lib/shell/may_matter.ts",
  ]);
});

Deno.test("a module whose exports become the prettier worker's text keeps nothing back", () => {
  const sent = [...SOURCES].filter(([path]) => path.startsWith("lib/format/worker/"))
    .flatMap(([path, { codeAndStrings }]) =>
      [...codeAndStrings.matchAll(/^import \* as \w+ from "(.+)"/gm)]
        .map(([, target]) => join(dirname(path), target))
    );
  assert(sent.length > 0);
  const unexported = /^(async function|function|const|let|class) /m;
  assertEquals(sent.filter((path) => unexported.test(SOURCES.get(path).code)), []);
});

Deno.test("gates do not import each other", () => {
  const gateOf = (path) => path.split("/")[1].replace(/\.ts$/, "");
  const isList = (path) => /^gates\/(mod|_\w+)\.ts$/.test(path);
  const wrong = IMPORTS.filter(({ from, to }) =>
    [from, to].every((path) => partOf(path) === "gates") && gateOf(from) !== gateOf(to) &&
    !isList(from)
  );
  assertEquals(named(wrong), []);
});

/** Programs whose names are also everyday words, or part of the shell's own tool kit. */
const EVERYDAY = "make just go next standard black node bundle mix coverage sed entr tsx ava task";

Deno.test("no tool is named outside the catalogue, the formatters and the prettier worker", () => {
  const names = [
    ...TOOLS.filter((tool) => !hazardousTools.includes(tool)).flatMap(({ commands }) =>
      commands.map((command) => command.split(" ")[0])
    ),
    ...ECOSYSTEMS.flatMap(({ installs = [], lockFiles = [] }) => [...installs, ...lockFiles]),
    ...FORMATTERS.map(({ name }) => name),
    ...ROOT_MANIFESTS,
    ...["Makefile", "justfile", "tsconfig", "__pycache__"],
  ].filter((name) => !EVERYDAY.split(" ").includes(name));
  const pattern = new RegExp(`(?<![\\w-])(${names.map(escape).join("|")})(?![\\w-])`);
  // The others are about gate's own runtime, loading a project's gates as Node would, and tokens.
  const allowed = new RegExp(
    "^(lib/catalog/|formatters/|lib/format/worker/|" +
      "lib/system/self|lib/commands/.*report_error|lib/extensions/child/.*resolve_import|.*secrets)",
  );
  const found = [...SOURCES].filter(([path]) => !allowed.test(path)).flatMap(([path, text]) => {
    const name = text.codeAndStrings.replace(/from "[^"]+"/g, "").match(pattern)?.[0];
    return name ? `${path}: ${name}` : [];
  });
  assertEquals(found, []);
});

Deno.test("only lib/system starts a process", () => {
  assertEquals(matching(/new Deno\.Command|node:child_process/, /^lib\/system\/|bridge\.js$/), []);
});

Deno.test("only lib/agents knows the fields of an agent's payload", () => {
  const fields = /tool_input|toolArgs|hook_event_name|hookSpecificOutput|stop_hook_active/;
  assertEquals(matching(fields, /^lib\/agents\//), []);
});

Deno.test("every source file is used", () => {
  const imported = new Set(IMPORTS.map(({ to }) => to));
  assertEquals([...SOURCES.keys()].filter((path) => !imported.has(path)), ["main.ts"]);
});
