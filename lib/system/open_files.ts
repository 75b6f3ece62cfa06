import { linkStatOf, listFolder, orUndefined } from "./files.ts";
import { run } from "./run.ts";

const WRITABLE = 0o200;

/** Whether some process holds the file at the real `path` open in order to write to it. */
export async function isOpenForWriting(path: string): Promise<boolean> {
  if (Deno.build.os !== "linux") {
    const options = { cwd: "/", signal: AbortSignal.timeout(2000) };
    const { stdout } = await run(["lsof", "-Fa", "--", path], options);
    return /^a[wu]/m.test(new TextDecoder().decode(stdout));
  }
  // The mode of a descriptor's link is the access that it was opened with.
  const writesIt = (link: string) =>
    orUndefined(() => Deno.readLinkSync(link)) === path &&
    !!((linkStatOf(link)?.mode ?? 0) & WRITABLE);
  return listFolder("/proc").filter(({ name }) => /^\d+$/.test(name)).some(({ name: pid }) =>
    listFolder(`/proc/${pid}/fd`).some(({ name }) => writesIt(`/proc/${pid}/fd/${name}`))
  );
}
