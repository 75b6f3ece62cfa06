import { orUndefined } from "./files.ts";
import { searchPath, which } from "./which.ts";

/** Kills every process below `root`, which reaches those that left its process group. */
export async function killDescendants(root: number): Promise<void> {
  const ps = which("ps", ["/bin", ...searchPath()]);
  if (!ps) return;
  const listing = await new Deno.Command(ps, { args: ["-A", "-o", "pid=", "-o", "ppid="] })
    .output();
  const rows = new TextDecoder().decode(listing.stdout).trim().split("\n")
    .map((line) => line.trim().split(/\s+/).map(Number));
  const children = Map.groupBy(rows, ([, parent]) => parent);
  const below = (parent: number): number[] =>
    (children.get(parent) ?? []).flatMap(([pid]) => [pid, ...below(pid)]);
  for (const pid of below(root)) {
    // A descendant that leads a group takes along members whose parent has already gone.
    for (const target of [-pid, pid]) orUndefined(() => Deno.kill(target, "SIGKILL"));
  }
}
