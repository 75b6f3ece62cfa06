import { orUndefined } from "../../system/files.ts";
import { pathsUp } from "../../system/folder.ts";
import { type Fields, fieldsOf, textsOf } from "../../text/fields.ts";
import type { Folder } from "../_folder.ts";

const MAX_FOLDERS = 5000;

/** The folders that an npm, yarn, bun or pnpm workspace declares. */
export async function membersOf(folder: Folder, manifest: Fields): Promise<Folder[]> {
  const declared = textsOf(fieldsOf(manifest.workspaces).packages ?? manifest.workspaces);
  if (folder.has("pnpm-workspace.yaml")) {
    const { parse } = await import("@std/yaml");
    const settings = orUndefined(() => parse(folder.read("pnpm-workspace.yaml")));
    declared.push(...textsOf(fieldsOf(settings).packages));
  }
  const globs = declared.map((glob) => glob.replace(/^(!?)\.\//, "$1").replace(/\/+$/, ""));
  const included = globs.filter((glob) => glob && !glob.startsWith("!"));
  if (!included.length) return [];

  const { default: picomatch } = await import("picomatch");
  const ignore = globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1));
  const isMember = picomatch(included, { ignore });
  const leadsToMember = picomatch(included.flatMap((glob) => pathsUp(glob)).filter(Boolean));
  return [...folder.walk(MAX_FOLDERS, (below) => leadsToMember(below.pathFrom(folder)))].slice(1)
    .filter((below) => isMember(below.pathFrom(folder)))
    .filter((below) => below.has("package.json"));
}
