export interface NodeModules {
  fs: typeof import("node:fs");
  module: typeof import("node:module");
  net: typeof import("node:net");
  process: typeof import("node:process");
  url: typeof import("node:url");
  worker_threads: typeof import("node:worker_threads");
}

/**
 * Notes every file that this process reads or loads from now on. Node never loads a module twice,
 * and plugins keep caches of their own, so after a change to any of them only a new process is right.
 */
export function watchReads({ fs, module, url }: NodeModules) {
  const stamps = new Map<string, string>();

  function stampOf(path: string): string {
    try {
      const { ino, size, ctimeMs } = fs.statSync(path);
      return `${ino} ${size} ${ctimeMs}`;
    } catch {
      return "absent";
    }
  }

  function note(file: unknown): void {
    const name = String(file);
    const path = name.startsWith("file:") ? url.fileURLToPath(name) : name;
    if (path.startsWith("/") && !stamps.has(path)) stamps.set(path, stampOf(path));
  }

  const readers = [[fs, "readFileSync"], [fs, "readFile"], [fs.promises, "readFile"]] as const;
  for (const [owner, name] of readers) {
    const spy = new Proxy(Reflect.get(owner, name), {
      apply: (read, self, args) => (note(args[0]), Reflect.apply(read, self, args)),
    });
    Reflect.set(owner, name, spy);
  }
  module.syncBuiltinESMExports();
  // Newer versions of Node load modules without those functions.
  module.registerHooks?.({ load: (file, context, next) => (note(file), next(file, context)) });

  return {
    hasSeen: (path: string) => stamps.has(path),
    anyChanged: () => [...stamps].some(([path, stamp]) => stampOf(path) !== stamp),
  };
}
