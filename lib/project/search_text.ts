import { join } from "@std/path";
import { isInstalled } from "../catalog/paths.ts";
import { exists } from "../system/files.ts";
import { git, GitError } from "../system/git.ts";

const NOT_READ = ["*.md", "*.lock", "*-lock.*", "*.sum", "*.map", "*.min.js", ".git*", ".gate/*"];
const MAX_LINE_CHARS = 2000;

export interface Match {
  path: string;
  line: string;
}

/** The lines that hold any of `texts`, in files that git does not ignore and any `globs` match. Throws if git fails. */
export async function search(
  root: string,
  texts: string[],
  globs: string[] = [],
): Promise<Match[]> {
  const scope = exists(join(root, ".git")) ? "--untracked" : "--no-index";
  const options = `-z -I -F ${scope} --exclude-standard --no-color --no-line-number --no-column`
    .split(" ");
  const paths = [...globs, ...NOT_READ.map((glob) => `:!${glob}`)];
  const patterns = texts.flatMap((text) => ["-e", text]);
  const output = await git(root, ["grep", ...options, ...patterns, "--", ...paths]).catch(
    (error) => {
      // With no match, git fails without a word.
      if (error instanceof GitError && error.message.endsWith("failed: ")) return "";
      throw error;
    },
  );
  return [...output.matchAll(/([^\0]*)\0(.*?)\r?\n/gs)].filter(([, path]) => !isInstalled(path))
    .map(([, path, line]) => ({ path, line: line.slice(0, MAX_LINE_CHARS) }));
}
