import { GitError } from "./git.ts";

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
