// Builds the binary, installs the test tools and runs the tests. Arguments go to `deno test`.
import { readText } from "../lib/system/files.ts";
import { ROOT } from "./_steps.ts";
import { ensureBuilt } from "./ensure_built.ts";
import { installTools } from "./install_tools.ts";

await installTools();
await ensureBuilt();

const report = `${ROOT}/dist/tests.xml`;
await Deno.writeTextFile(report, "");
const flags = ["-A", "--no-check", "--parallel", `--junit-path=${report}`];
const args = ["test", ...flags, ...Deno.args];
// One run tests one build, even if the sources are edited while it lasts.
const env = { GATE_TEST_BUILT: "1" };
const { code } = await new Deno.Command(Deno.execPath(), { args, env, cwd: ROOT }).spawn().status;

const count = (tag: RegExp) => readText(report)?.match(tag)?.length ?? 0;
const [failed, skipped] = [count(/<(failure|error)\b/g), count(/<skipped\b/g)];
const passed = count(/<testcase\b/g) - failed - skipped;
const skips = skipped ? `, ${skipped} skipped` : "";
console.log(`${passed} passed, ${failed || (code ? 1 : 0)} failed${skips}`);
Deno.exit(code);
