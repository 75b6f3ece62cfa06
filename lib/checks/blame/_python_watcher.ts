import type { Copy } from "./with_copy.ts";

/**
 * A `sitecustomize` module. An environment outside the project is shared with the copy, so this
 * points its editable installs at the copy, and refuses whatever would still open one of the
 * project's files. It creates `report` when it starts, and writes there any reason for doubt.
 */
export function pythonWatcher({ original, root, since }: Copy, report: string): string {
  return `
import os, sys

ORIGINAL, COPY, REPORT, SINCE = ${JSON.stringify([original, root, report, since / 1000])}

def doubt(reason):
    with open(REPORT, "w") as report:
        report.write(reason)

def inside(folder, path):
    return (os.path.realpath(path) + "/").startswith(folder + "/")

def moved(path):
    return COPY + os.path.realpath(path)[len(ORIGINAL):] if inside(ORIGINAL, path) else path

def watch(event, args):
    if event == "open" and isinstance(args[0], (str, bytes, os.PathLike)):
        if inside(ORIGINAL, os.fsdecode(args[0])):
            doubt("Python reached for the project's own files")
            raise PermissionError(args[0])

sys.addaudithook(watch)
open(REPORT, "a").close()
sys.path[:] = map(moved, sys.path)
for name, finder in list(sys.modules.items()):
    if name.startswith("__editable__"):
        mapping = getattr(finder, "MAPPING", {})
        mapping.update({package: moved(path) for package, path in mapping.items()})
for folder in sys.path:
    if folder.endswith("-packages") and os.path.isdir(folder) and not inside(COPY, folder):
        if os.path.getmtime(folder) > SINCE:
            doubt("Python packages changed in this turn")
`;
}
