import { dirname, join } from "@std/path";
import { listFolder } from "../../system/files.ts";
import { inShadow } from "../gates/in_shadow.ts";
import { essenceOf, type GateFinding } from "../gates/read_result.ts";
import { runInSession, type Site } from "../gates/run_in_session.ts";

/**
 * What the gates behind `findings` say of files as they were: `texts` has the earlier text of
 * each, and null for one that is new. A finding in a new file is never an earlier one.
 */
export async function earlierFindings(
  site: Site,
  texts: Map<string, string | null>,
  findings: GateFinding[],
): Promise<GateFinding[]> {
  const mayBeOld = ({ file }: GateFinding) => texts.get(file) !== null;
  const doubtful = findings.filter(mayBeOld);
  if (!doubtful.length) return [];
  const { root } = site.project;
  const only = [...new Set(doubtful.map(({ source }) => source))];
  // As copies, gates that find the project by their own location find the stand-in.
  const gateFiles = [...new Set(only.map((source) => dirname(source)))]
    .flatMap((folder) => listFolder(join(root, folder)).map(({ name }) => join(folder, name)));
  const run = await inShadow(
    root,
    new Map([...texts].map(([file, text]) => [file, text ?? ""])),
    [...gateFiles, ...doubtful.map(({ file }) => file)],
    (rootDir) => runInSession(site, [...texts.keys()], { only, rootDir }),
  ).catch(() => undefined);

  // Where a gate cannot judge the earlier text, a finding is new if it is on a new line.
  const lines = new Map([...texts].map(([file, text]) => [file, new Set(essenceOf(text))]));
  const presumed = doubtful.filter(({ source, file, code }) =>
    (run?.faults.some(({ path }) => path === source) ?? true) &&
    (code === undefined || (lines.get(file)?.has(code) ?? true))
  );
  return [...run?.findings.filter(mayBeOld) ?? [], ...presumed];
}
