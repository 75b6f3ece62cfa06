import { concat } from "@std/bytes";
import { orUndefined } from "./files.ts";
import { searchPath, which } from "./which.ts";

export interface RunOptions {
  cwd: string;
  /** Ends the program and everything that it started. */
  signal: AbortSignal;
  /** Added to gate's own environment. */
  env?: Record<string, string>;
  /** Given on stdin, followed by end-of-file. */
  input?: string | Uint8Array;
  /** Takes stdout and stderr as one ordered stream, which is then not kept in the result. */
  onOutput?: (chunk: Uint8Array) => void;
}

export interface RunResult {
  /** As a shell reports it: 127 for a missing program, 128 plus the number for a signal. */
  code: number;
  /** The signal ended the program, so `code` and the output say nothing about its work. */
  aborted: boolean;
  stdout: Uint8Array;
  stderr: string;
}

// Puts the program in a process group of its own, which the oldest supported runtime cannot do.
// Gate holds stdin open as a lifeline: if gate dies, even by SIGKILL, the group goes with it.
// `end` takes along the groups of descendants that have left the program's own.
const SUPERVISOR = `
exec 3<&0 4>&$1 2>/dev/null; size=$2; shift 2
end() {
  kill -KILL $(ps -A -o pid= -o ppid= -o pgid= | awk -v own=$1 '
    { parent[$1] = $2; group[$1] = $3 }
    END { for (p in parent) {
      for (q = p; q > 1 && q in parent && group[q] != own; q = parent[q]);
      if (q > 1 && q in parent && group[p] != own) print "-" group[p] } }') -$1
}
trap 'PATH=$PATH:/usr/bin:/bin; end $!' TERM INT HUP
set -m
( trap - TERM INT HUP; set +m
  exec "$@" < <(
    exec 4>&-; trap '' PIPE TERM; PATH=$PATH:/usr/bin:/bin
    [ "$size" = 0 ] || head -c "$size" <&3
    exec >&-; while read -r _ <&3; do :; done
    end $(sh -c 'ps -o pgid= -p $$'); kill -KILL 0
  ) 2>&4 3<&- 4>&-
) &
set +m
wait $!; code=$?
kill -KILL -$!
exit $code`;

const MAX_KEPT_BYTES = 64 * 1024 * 1024;
/** How long to read on after the exit, when a daemon that left the group still holds a pipe. */
const DRAIN_MS = 250;

/** Runs a program without a terminal, and leaves none of its processes behind. */
export async function run(command: string[], options: RunOptions): Promise<RunResult> {
  const { cwd, env, signal, onOutput, input = "" } = options;
  if (signal.aborted) return { code: 137, aborted: true, stdout: new Uint8Array(), stderr: "" };
  const bytes = typeof input === "string" ? new TextEncoder().encode(input) : input;
  const errorsTo = onOutput ? "1" : "2";
  const bash = which("bash", ["/bin", ...searchPath()]) ?? "bash";
  const child = new Deno.Command(bash, {
    args: ["--norc", "-pc", SUPERVISOR, "gate", errorsTo, String(bytes.length), ...command],
    cwd,
    env,
    stdin: "piped",
    stdout: "piped",
    stderr: "piped",
  }).spawn();

  const lifeline = child.stdin.getWriter();
  if (bytes.length) lifeline.write(bytes).catch(() => {/* The program need not read it. */});
  const stdout = collect(child.stdout, onOutput);
  const stderr = collect(child.stderr);
  const letGo = () => lifeline.close().catch(() => {/* Its reader is gone. */});
  let aborted = false;
  function end(): void {
    aborted = true;
    orUndefined(() => child.kill("SIGTERM"));
    letGo();
  }
  signal.addEventListener("abort", end, { once: true });

  const { code } = await child.status;
  signal.removeEventListener("abort", end);
  letGo();
  const giveUp = setTimeout(() => [stdout, stderr].forEach((pipe) => pipe.stop()), DRAIN_MS);
  const [out, errors] = await Promise.all([stdout.bytes, stderr.bytes]);
  clearTimeout(giveUp);
  return { code, aborted, stdout: out, stderr: new TextDecoder().decode(errors) };
}

function collect(stream: ReadableStream<Uint8Array>, onChunk?: (chunk: Uint8Array) => void) {
  const reader = stream.getReader();
  async function read(): Promise<Uint8Array> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    for (let next = await reader.read(); !next.done; next = await reader.read()) {
      if (onChunk) onChunk(next.value);
      else if ((size += next.value.length) <= MAX_KEPT_BYTES) chunks.push(next.value.slice());
    }
    return concat(chunks);
  }
  return { bytes: read(), stop: () => void reader.cancel() };
}
