// deno task bench [CASE…]
import { installTools } from "../../scripts/install_tools.ts";
import { buildEmptyBinary } from "./fixtures.ts";
import * as peers from "./peers.ts";
import * as stores from "./stores.ts";
import * as wide from "./wide.ts";

const CASES = { ...peers, ...stores, ...wide };

const unknown = Deno.args.find((name) => !Object.hasOwn(CASES, name));
if (unknown) {
  console.error(`Unknown case "${unknown}": expected ${Object.keys(CASES).join(", ")}`);
  Deno.exit(2);
}
await installTools();
await buildEmptyBinary();
for (const name of Deno.args.length ? Deno.args : Object.keys(CASES)) await CASES[name]();
