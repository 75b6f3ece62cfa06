import picomatch from "picomatch";

/**
 * A test of root-relative paths against the globs of a config. A folder stands for all that is in
 * it, a glob without a slash matches at any depth, and one that starts with `!` makes exceptions.
 */
export function matchesAny(globs: readonly string[]): (path: string) => boolean {
  const wanted = globs.filter((glob) => !glob.startsWith("!"));
  const matches = matcher(wanted.length || !globs.length ? wanted : ["**"]);
  const isExcepted = matcher(globs.filter((glob) => /^!./.test(glob)).map((glob) => glob.slice(1)));
  return (path) => matches(path) && !isExcepted(path);
}

function matcher(globs: string[]) {
  const rooted = globs
    .map((glob) => glob.replace(/\/$/, "").replace(/^(?!.*\/)/, "**/").replace(/^\.?\//, ""));
  return picomatch(rooted.flatMap((glob) => [glob || "**", `${glob}/**`]), { dot: true });
}
