import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { parse } from "jsonc-parser";
import { gateHooks, listFor, wantedEntries } from "../../../lib/agents/setup/_entries.ts";
import { addEntries, removeEntries } from "../../../lib/agents/setup/_merge_entries.ts";
import { AGENTS } from "../../../lib/agents/setup/agents.ts";
import { appendItem, nodeAt, removeItem } from "../../../lib/text/json_text.ts";

const entriesOf = (agent, inProject) => (
  { wanted: wantedEntries(agent, inProject ? "project" : "user"), preamble: agent.preamble }
);

function settingsFor(agent) {
  const theirs = fc.constantFrom({ command: "lint" }, { hooks: [{ command: "a" }, { bash: "b" }] });
  const events = fc.constantFrom(...Object.keys(agent.events), "Other");
  const hooks = fc.dictionary(events, fc.array(theirs, { maxLength: 2 }), { maxKeys: 4 });
  const keys = { version: fc.constant(1), hooks, other: fc.jsonValue({ maxDepth: 2 }) };
  return fc.record(keys, { requiredKeys: [] });
}

/** JSON with each gap between two tokens filled from `gaps` in turn. */
function scattered(value, gaps) {
  let next = 0;
  const tokens = JSON.stringify(value).match(/"(?:\\.|[^"\\])*"|[^"{}[\],:]+|./g);
  return ["", ...tokens].map((token) => token + gaps[next++ % gaps.length]).join("");
}

const gap = fc.constantFrom("", "", " ", "\n", "\r\n\t", "\n\n  ", " // a, }\n", "/* ] */");
const layout = fc.oneof(
  fc.constantFrom(0, 2, 4, "\t").map((indent) => (value) => JSON.stringify(value, null, indent)),
  fc.array(gap, { minLength: 1 }).map((gaps) => (value) => scattered(value, gaps)),
);
const cases = fc.constantFrom(...AGENTS.filter(({ bridge }) => !bridge)).chain((agent) =>
  fc.tuple(settingsFor(agent), layout).map(([value, lay]) => ({ agent, original: lay(value) }))
);

Deno.test("entries go into any layout, stay put, can be replaced, and leave without a trace", async () => {
  const holds = ({ agent, original }) => {
    const [first, second] = [entriesOf(agent, true), entriesOf(agent, false)];
    const added = addEntries(original, first);
    assertEquals(addEntries(added.text, first).text, added.text);
    const { text, receipt } = addEntries(added.text, second, added.receipt);

    const errors = [];
    const settings = parse(text, errors);
    assertEquals(errors, []);
    assertEquals(gateHooks(settings).length, Object.keys(agent.events).length);
    const wanted = Object.entries(JSON.parse(JSON.stringify(second.wanted)));
    for (const [event, own] of Map.groupBy(wanted, ([name]) => listFor(name))) {
      const theirs = parse(original).hooks?.[event] ?? [];
      assertEquals(settings.hooks[event], [...theirs, ...own.map(([, entry]) => entry)]);
    }
    assertEquals(removeEntries(text, second.preamble, receipt), original);
  };
  await fc.assert(fc.property(cases, holds), { seed: 6, numRuns: 150 });
});

Deno.test("entries can be removed after another program laid the file out afresh", async () => {
  const holds = ({ agent, original }, lay) => {
    const entries = entriesOf(agent, true);
    const { text, receipt } = addEntries(original, entries);
    const settings = parse(text);
    for (const list of Object.values(settings.hooks)) list.push({ command: "later" });
    const errors = [];
    const left = parse(removeEntries(lay(settings), entries.preamble, receipt), errors);
    assertEquals(errors, []);
    assertEquals(gateHooks(left), []);
    assert(Object.keys(settings.hooks).every((e) => left.hooks[e].at(-1).command === "later"));
  };
  await fc.assert(fc.property(cases, layout, holds), { seed: 6, numRuns: 150 });
});

Deno.test("a file that ends its lists with commas keeps doing so", () => {
  const original = '{\n  "a": 1, // x\n}\n';
  const text = appendItem(original, nodeAt(original, []), true, "b");
  assertEquals(text, '{\n  "a": 1, // x\n  "b": true,\n}\n');
  assertEquals(removeItem(text, nodeAt(text, ["b"])), original);
});
