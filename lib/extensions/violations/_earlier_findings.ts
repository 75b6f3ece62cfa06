import { dirname, join } from "@std/path";
import { foldersUp, isFile, isInside, listFolder, remove } from "../../system/files.ts";
import { essenceOf, type GateFinding } from "../gates/findings.ts";
import { type GateScope, runInSession } from "../gates/run_project_gates.ts";

/**
 * What the gates behind `findings` say of files as they were: `texts` has the earlier text of
 * each, and null for one that is new. A finding in a new file is never an earlier one.
 */
export async function earlierFindings(
  scope: GateScope,
  texts: Map<string, string | null>,
  findings: GateFinding[],
): Promise<GateFinding[]> {
  const mayBeOld = ({ file }: GateFinding) => texts.get(file) !== null;
  const doubtful = findings.filter(mayBeOld);
  if (!doubtful.length) return [];
  const { root } = scope.project;
  const only = [...new Set(doubtful.map(({ source }) => source))];
  // As copies, gates that find the project by their own location find the stand-in.
  const gateFiles = [...new Set(only.map((source) => dirname(source)))]
    .flatMap((folder) => listFolder(join(root, folder)).map(({ name }) => join(folder, name)));
  const run = await inShadow(
    root,
    new Map([...texts].map(([file, text]) => [file, text ?? ""])),
    [...gateFiles, ...doubtful.map(({ file }) => file)],
    (rootDir) => runInSession(scope, [...texts.keys()], { only, rootDir }),
  ).catch(() => undefined);

  // Where a gate cannot judge the earlier text, a finding is new if it is on a new line.
  const lines = new Map([...texts].map(([file, text]) => [file, new Set(essenceOf(text))]));
  const presumed = doubtful.filter(({ source, file, code }) =>
    (run?.faults.some(({ path }) => path === source) ?? true) &&
    (code === undefined || (lines.get(file)?.has(code) ?? true))
  );
  return [...run?.findings.filter(mayBeOld) ?? [], ...presumed];
}

/**
 * Does `work` on a stand-in for the project in which `texts` replace some files.
 * It is a temporary folder of links, so the project is left as it is, and it serves
 * a gate however that reads files. `copied` are real files there, for gates that skip links.
 */
async function inShadow<T>(
  root: string,
  texts: Map<string, string>,
  copied: string[],
  work: (shadow: string) => Promise<T>,
): Promise<T> {
  const shadow = Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gate-shadow-" }));
  const real = new Set(
    [...texts.keys(), ...copied.filter((path) => isFile(join(root, path)))]
      .filter((path) => isInside(root, join(root, path))),
  );
  const folders = new Set([...real].flatMap((path) => foldersUp(dirname(path), ".")));
  try {
    for (const folder of folders) {
      Deno.mkdirSync(join(shadow, folder), { recursive: true });
      for (const { name } of listFolder(join(root, folder))) {
        const path = join(folder, name);
        if (real.has(path) || folders.has(path)) continue;
        Deno.symlinkSync(join(root, path), join(shadow, path));
      }
    }
    for (const path of real) {
      const text = texts.get(path);
      if (text === undefined) Deno.copyFileSync(join(root, path), join(shadow, path));
      else Deno.writeTextFileSync(join(shadow, path), text);
    }
    return await work(shadow);
  } finally {
    remove(shadow);
  }
}
