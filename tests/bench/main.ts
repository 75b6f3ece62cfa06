// deno task bench [CASE…]
// deno task bench --against OTHER_GATE
import { parseArgs } from "@std/cli";
import { installTools } from "../../scripts/install_tools.ts";
import { compareWith } from "./against.ts";
import { buildEmptyBinary } from "./fixtures.ts";
import * as lostWork from "./lost_work.ts";
import * as peers from "./peers.ts";
import * as stores from "./stores.ts";
import * as wide from "./wide.ts";

const CASES = { ...peers, ...lostWork, ...stores, ...wide };

const { _: named, against } = parseArgs(Deno.args, { string: ["_", "against"] });
const unknown = named.find((name) => !Object.hasOwn(CASES, name));
if (unknown) {
  console.error(`Unknown case "${unknown}": expected ${Object.keys(CASES).join(", ")}`);
  Deno.exit(2);
}
await installTools();
await buildEmptyBinary();
if (against !== undefined) await compareWith(Deno.realPathSync(against));
for (const name of named.length || against ? named : Object.keys(CASES)) await CASES[name]();
