import picomatch from "picomatch";

/** A test of root-relative paths against globs. One without a slash matches a name at any depth. */
export function matchesAny(globs: readonly string[]): (path: string) => boolean {
  const anywhere = globs.map((glob) => glob.includes("/") ? glob : `**/${glob}`);
  const matches = picomatch(anywhere, { dot: true });
  return (path) => matches(path);
}
