// Keeps Python in a copy of the project from loading the project's own code.
import { join } from "@std/path";
import { readText } from "../../system/files.ts";
import type { Copy, Tool } from "../types.ts";

export function watchPython(copy: Copy): Record<string, string> {
  const folder = join(copy.scratch, "python");
  Deno.mkdirSync(folder, { recursive: true });
  Deno.writeTextFileSync(join(folder, "sitecustomize.py"), watcherModule(copy, reportPath(copy)));
  return { PYTHONDONTWRITEBYTECODE: "1", PYTHONPATH: folder, UV_NO_SYNC: "1" };
}

export function pythonDoubt(copy: Copy, tools: Tool[]): string | undefined {
  const report = readText(reportPath(copy));
  if (report !== undefined) return report || undefined;
  const ranPython = tools.some(({ commands }) => ["pytest", "mypy"].includes(commands[0]));
  return ranPython ? "Python ran without the PYTHONPATH that gate set" : undefined;
}

function reportPath({ scratch }: Copy): string {
  return join(scratch, "python", "report");
}

/**
 * A `sitecustomize` module. An environment outside the project is shared with the copy, so this
 * points its editable installs at the copy, and refuses whatever would still open one of the
 * project's files. It creates `report` when it starts, and writes there any reason for doubt.
 */
function watcherModule({ original, root }: Copy, report: string): string {
  return `
import os, sys

ORIGINAL, COPY, REPORT = ${JSON.stringify([original, root, report])}

def doubt(reason):
    with open(REPORT, "w") as report:
        report.write(reason)

def inside(folder, path):
    return (os.path.realpath(path) + "/").startswith(folder + "/")

def is_own(path):
    shared = os.path.realpath(COPY + os.path.realpath(path)[len(ORIGINAL):]) == os.path.realpath(path)
    return inside(ORIGINAL, path) and not shared and "-packages/" not in os.path.realpath(path)

def moved(path):
    return COPY + os.path.realpath(path)[len(ORIGINAL):] if is_own(path) else path

def watch(event, args):
    if event == "open" and isinstance(args[0], (str, bytes, os.PathLike)):
        if is_own(os.fsdecode(args[0])):
            doubt("Python reached for the project's own files")
            raise PermissionError(args[0])

sys.addaudithook(watch)
open(REPORT, "a").close()
sys.path[:] = map(moved, sys.path)
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__"):
        mapping = getattr(finder, "MAPPING", {})
        mapping.update({package: moved(path) for package, path in mapping.items()})
`;
}
