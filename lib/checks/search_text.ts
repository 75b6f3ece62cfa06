import { isInstalled } from "../catalog/paths.ts";
import { git, GitError } from "../system/git.ts";

const NOT_READ = ["*.md", "*.lock", "*-lock.*", "*.sum", "*.map", "*.min.js", ".git*", ".gate/*"];
const MAX_LINE_CHARS = 2000;

export interface Match {
  path: string;
  line: string;
}

/** The lines that hold any of `texts`, in files that git does not ignore. Throws if git fails. */
export async function search(root: string, texts: string[]): Promise<Match[]> {
  const options = "-z -I -F --untracked --no-color --no-line-number --no-column".split(" ");
  const paths = NOT_READ.map((glob) => `:!${glob}`);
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
