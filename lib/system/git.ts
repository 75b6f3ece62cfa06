import { which } from "./which.ts";

export interface GitOptions {
  /** Defaults to 20 seconds. */
  signal?: AbortSignal;
  env?: Record<string, string>;
  input?: string | Uint8Array<ArrayBuffer>;
  /** Lets git use the repository's file monitor, which is a program that the repository names. */
  trusted?: boolean;
}

export class GitError extends Error {
  override name = "GitError";
}

// Optional locks would let `status` rewrite the index, and a lazy fetch would add objects.
const QUIET_READER = { GIT_OPTIONAL_LOCKS: "0", GIT_NO_LAZY_FETCH: "1", GIT_TERMINAL_PROMPT: "0" };

/** Runs git in `cwd` and returns its output. Throws a {@linkcode GitError} when it fails. */
export async function gitBytes(
  cwd: string,
  args: string[],
  { signal = AbortSignal.timeout(20_000), env, input, trusted }: GitOptions = {},
): Promise<Uint8Array> {
  const program = which("git");
  if (!program) throw new GitError("git is not on PATH");
  signal.throwIfAborted();
  const child = new Deno.Command(program, {
    args: trusted ? args : ["-c", "core.fsmonitor=false", ...args],
    cwd,
    env: { ...QUIET_READER, ...env },
    stdin: input === undefined ? "null" : "piped",
    stdout: "piped",
    stderr: "piped",
    signal,
  }).spawn();
  // If git stops reading, its own error says why.
  if (input !== undefined) new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
  const { success, stdout, stderr } = await child.output();
  if (success) return stdout;
  const reason = signal.aborted ? "it ran out of time" : new TextDecoder().decode(stderr).trim();
  throw new GitError(`git ${args[0]} failed: ${reason}`);
}

export async function git(cwd: string, args: string[], options?: GitOptions): Promise<string> {
  return new TextDecoder().decode(await gitBytes(cwd, args, options));
}

/** The trimmed output, or undefined where failing is an answer, as for a ref that is absent. */
export function tryGit(cwd: string, args: string[], options?: GitOptions) {
  return git(cwd, args, options).then((output) => output.trim(), () => undefined);
}

/** The NUL-separated fields of a command that was given `-z`. */
export async function gitFields(cwd: string, args: string[], options?: GitOptions) {
  return (await git(cwd, args, options)).split("\0").slice(0, -1);
}

/** Keeps each later git call of this process from running a program that the repository names. */
export async function disarmGit(cwd: string): Promise<void> {
  for (const [name, value] of Object.entries(await disarmingEnv(cwd))) Deno.env.set(name, value);
}

/** The variables that do so for one call. */
export async function disarmingEnv(cwd: string): Promise<Record<string, string>> {
  const listing = ["config", "-z", "--name-only", "--get-regexp", "^filter\\."];
  const keys = ["core.fsmonitor", ...await gitFields(cwd, listing).catch(() => [])];
  const env: Record<string, string> = { GIT_CONFIG_COUNT: String(keys.length) };
  keys.forEach((key, index) => {
    env[`GIT_CONFIG_KEY_${index}`] = key;
    env[`GIT_CONFIG_VALUE_${index}`] = "";
  });
  return env;
}

/** The content of each named blob that the repository has, from one git process. */
export async function gitBlobs(cwd: string, names: string[]): Promise<Map<string, Uint8Array>> {
  const blobs = new Map<string, Uint8Array>();
  if (!names.length) return blobs;
  const output = await gitBytes(cwd, ["cat-file", "--batch"], { input: `${names.join("\n")}\n` });
  let offset = 0;
  for (const name of names) {
    const start = output.indexOf(0x0a, offset) + 1;
    const size = Number(new TextDecoder().decode(output.subarray(offset, start)).split(" ")[2]);
    if (Number.isNaN(size)) offset = start;
    else {
      blobs.set(name, output.subarray(start, start + size));
      offset = start + size + 1;
    }
  }
  return blobs;
}

/**
 * Waits for `git <command>`, which a shell reads, and gives its trimmed output. It has no deadline,
 * so it is only for a process that another one can end.
 */
export function gitInShell(cwd: string, command: string): string {
  const shell = new Deno.Command("/bin/sh", { args: ["-c", `git ${command}`], cwd, stdin: "null" });
  const { success, stdout, stderr } = shell.outputSync();
  const text = new TextDecoder().decode(success ? stdout : stderr).trim();
  if (!success) throw new GitError(`git ${command} failed: ${text}`);
  return text;
}

/** A content as `mode:blob`, from the fields that git lists. Null for an absent file. */
export function contentId(mode: string, blob: string): string | null {
  return mode === "000000" ? null : `${mode}:${blob}`;
}
