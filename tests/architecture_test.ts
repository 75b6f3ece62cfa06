import { assertEquals } from "@std/assert";
import { dirname, join } from "@std/path";
import { splitSource } from "../lib/changes/split_source.ts";
import { ROOT } from "./support/tools.ts";

/** A file may import from its own layer and from those after it. */
const LAYERS = [
  /^main\.ts$/,
  /^lib\/commands\//,
  /^lib\/(hooks|agents)\//,
  /^gates\//,
  /^lib\/(checks|changes|format|enforce|shell|sdd|memory|telemetry)\//,
  /^formatters\//,
  /^lib\/(project|state)\//,
  /^lib\/system\//,
  /^lib\/[\w.]+\.ts$/,
];

function filesIn(folder) {
  return [...Deno.readDirSync(join(ROOT, folder))].flatMap(({ name, isDirectory }) =>
    isDirectory ? filesIn(join(folder, name)) : join(folder, name)
  );
}

const SOURCES = new Map(
  ["main.ts", ...["lib", "gates", "formatters"].flatMap(filesIn)].map((
    path,
  ) => [path, splitSource(path, Deno.readTextFileSync(join(ROOT, path))).codeAndStrings]),
);

const IMPORTS = [...SOURCES].flatMap(([from, text]) =>
  [...text.matchAll(/\b(?:(?:import|export)( type)? [^;"]*?from |import\()"(\.[^"]+)"/g)]
    .map(([, typeOnly, target]) => ({ from, to: join(dirname(from), target), typeOnly }))
).filter(({ to }) => SOURCES.has(to));

const layerOf = (path) => LAYERS.findIndex((layer) => layer.test(path));
const named = (imports) => imports.map(({ from, to }) => `${from} → ${to}`);
const matching = (pattern, allowed) =>
  [...SOURCES].filter(([path, text]) => !allowed.test(path) && pattern.test(text)).map(([p]) => p);

Deno.test("imports point one way", () => {
  assertEquals([...SOURCES.keys()].filter((path) => layerOf(path) < 0), []);
  const upward = IMPORTS.filter(({ from, to }) => layerOf(to) < layerOf(from))
    .filter(({ from, typeOnly }) => !(typeOnly && /^(lib\/types\.ts|formatters\/)/.test(from)));
  assertEquals(named(upward), []);
});

Deno.test("no modules import each other in a circle", () => {
  let edges = IMPORTS.filter(({ typeOnly }) => !typeOnly);
  for (let count = 0; count !== edges.length;) {
    count = edges.length;
    const [importers, imported] = ["from", "to"].map((end) => new Set(edges.map((e) => e[end])));
    edges = edges.filter(({ from, to }) => importers.has(to) && imported.has(from));
  }
  assertEquals(named(edges), []);
});

Deno.test("formatters are data, and gates do not import each other", () => {
  const isList = (path) => /\/(mod|_\w+)\.ts$/.test(path);
  const wrong = IMPORTS.filter(({ from, to, typeOnly }) =>
    from.startsWith("formatters/") && !to.startsWith("formatters/") && !typeOnly ||
    from.startsWith("gates/") && to.startsWith("gates/") && !isList(from)
  );
  assertEquals(named(wrong), []);
});

Deno.test("only lib/system starts a process", () => {
  assertEquals(matching(/new Deno\.Command|node:child_process/, /^lib\/system\//), []);
});

Deno.test("only lib/agents knows the fields of an agent's payload", () => {
  const fields = /tool_input|toolArgs|hook_event_name|hookSpecificOutput|stop_hook_active/;
  assertEquals(matching(fields, /^lib\/agents\//), []);
});

Deno.test("every source file is used", () => {
  const imported = new Set(IMPORTS.map(({ to }) => to));
  const unused = [...SOURCES.keys()].filter((path) => !imported.has(path));
  assertEquals(unused.sort(), ["lib/libraries.d.ts", "main.ts"]);
});
