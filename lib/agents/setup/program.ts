// The program that hooks call. A package manager can remove or move its files at any time, so a
// binary that came from one is copied to a lasting place, and that copy is registered.
import { dirname, join, resolve } from "@std/path";
import { exists, homeFolder, readText, realPath } from "../../system/files.ts";
import { selfCommand } from "../../system/self.ts";
import { messageOf, UserError } from "../../system/user_error.ts";
import { searchPath } from "../../system/which.ts";
import { writeAtomic } from "../../system/write_atomic.ts";
import { shellQuote } from "../../text/shell_quote.ts";

/** A release puts an empty file of this name beside the binary in each of its packages. */
export const PACKAGED_MARK = "packaged";

/** Where hooks find this gate, if it runs from a package. */
export function lastingPath(): string | undefined {
  if (!exists(join(dirname(Deno.execPath()), PACKAGED_MARK))) return undefined;
  const data = Deno.env.get("XDG_DATA_HOME") || join(homeFolder(), ".local/share");
  return join(data, "gate/gate");
}

/** The swap is one step, so hooks that are running keep the binary that they have. */
export function copyProgramTo(path: string): void {
  try {
    Deno.mkdirSync(dirname(path), { recursive: true });
    writeAtomic(path, Deno.readFileSync(Deno.execPath()), 0o755);
  } catch (error) {
    throw new UserError(`Cannot copy gate to ${path}: ${messageOf(error)}`);
  }
}

/** The shell words that start this gate in a hook. */
export function registeredProgram(): string {
  const [program, ...args] = selfCommand();
  // Agents put variables into a command before the shell sees its quotes.
  return [args.length ? program : lastingPath() ?? stableName(program), ...args]
    .map((word) => shellQuote(word).replaceAll("$", () => "$''")).join(" ");
}

/** A symlink outlives the versioned folder that it points into, but the runtime resolves it. */
function stableName(program: string): string {
  const real = realPath(program);
  const invoked = [readText("/proc/self/cmdline")?.split("\0")[0], Deno.env.get("_")];
  const candidates = [
    ...invoked.flatMap((path) => path?.includes("/") ? resolve(path) : []),
    ...[...searchPath(), join(homeFolder(), ".local/bin")].map((folder) => join(folder, "gate")),
  ];
  return candidates.find((path) => path !== real && realPath(path) === real) ?? real;
}
