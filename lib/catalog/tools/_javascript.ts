// What the JavaScript test runners have in common.
import type { Failure, SourceLocation } from "../../model/checks.ts";
import { Folder, topFolderOf } from "../../system/folder.ts";
import { node, scriptCall } from "../ecosystems/node.ts";
import type { Detection, Package, Tool, ToolSample } from "../types.ts";
import { locate, placeOf } from "./_reading.ts";
import { settingsFile, settingsIn } from "./_settings.ts";

const FRAME = /^\s*(?:at|❯) (?:.*(?::\d+:\d+\)?|\((?:<anonymous>|native|index \d+)\))(?: \{)?)$/;
const SOURCE_EXCERPT = /^ *(?:> *)?(?:\d+ ?)?\|(?: |$)/;
const CAUSE = /^\s*(?:\[cause\]|Caused by|Cause):/;

/** A test's failure, from the error that was printed for it. */
export function thrown(name: string, body: string[], test?: SourceLocation): Failure {
  const message: string[] = [];
  const detail: string[] = [];
  const frames: (SourceLocation | undefined)[] = [];
  for (const line of body) {
    if (FRAME.test(line)) frames.push(placeInFrame(line));
    else if (!SOURCE_EXCERPT.test(line)) {
      (frames.length && !CAUSE.test(line) ? detail : message).push(line);
    }
  }
  return { name, message, detail, ...locate(frames, test) };
}

function placeInFrame(line: string): SourceLocation | undefined {
  const frame = line.trim().replace(/ \{$/, "");
  if (frame.endsWith(")")) return placeOf(frame.slice(frame.indexOf(" (") + 2, -1));
  return placeOf(frame.replace(/^(?:at (?:async )?|❯ (?:[^\s/]+ )?)/, ""));
}

/** A setting that stops a runner at a failure, which its output may not show. */
export const BAILS = /\bbail["']? ?:(?! ?(?:false|0))/;
export const IN_PACKAGE_JSON = /^package\.json$/;

/** Settings at a workspace's root can leave members out, unless they list them as projects. */
export function sweepsMember(runner: Tool, root: Folder, member: Folder): boolean {
  const shared = [...settingsIn(root, runner).values()];
  if (!shared.length) return !settingsFile(runner, member);
  const [projects = ""] = shared.join().match(/(?<=\bprojects: *\[)[^\]]*/) ?? [];
  return projects.includes(`${topFolderOf(member.pathFrom(root))}/*`) && !projects.includes("!");
}

/** Detects a linter that no script runs, where the package configures it and depends on it. */
export function whereInstalled(
  tool: () => Tool,
  dependency: string,
  run = dependency,
): Tool["detect"] {
  function check({ place, needs }: Package): Detection | undefined {
    const source = needs?.includes(dependency) && settingsFile(tool(), place);
    return source ? { run, source } : undefined;
  }
  return { in: node, check };
}

/** A sample in which `command` is the script called `name`. */
export function scriptSample(name: string, command: string, packages: string[]) {
  const files = { "package.json": { scripts: { [name]: command } } };
  const check: ToolSample["check"] = [name, scriptCall("npm", name)];
  const weakened = { "package.json": { scripts: { [name]: `${command} || true` } } };
  return { needs: { packages }, files, check, weakened };
}

/** A sample's test file, for a runner with `it` and this way of comparing. */
export function testSource(start: string, equal = "assert.equal(#, #)") {
  const test = (name: string, actual: string, expected: string) =>
    `it("${name}", () => ${equal.replace("#", actual).replace("#", expected)});\n`;
  const [old, fresh] = [test("stale", "1 + 1", "3"), test("recent", "2 + 2", "5")];
  const source = { file: "sum.test.js", start: `${start}\n`, old, fresh };
  return { source, shows: /sum\.test\.js:2 recent[^]*5/ };
}

export const TYPE_ERRORS = {
  source: {
    file: "main.ts",
    old: 'export const stale: number = "a";\n',
    fresh: "export const recent: string = 1;\n",
  },
  shows: /main\.ts:1 TS2322: Type 'number' is not assignable/,
};
