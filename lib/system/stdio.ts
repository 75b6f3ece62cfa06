import { concat } from "@std/bytes";
import { orUndefined } from "./files.ts";
import { messageOf, UserError } from "./user_error.ts";

const CLOSING_BRACE = 0x7d;
const PATIENCE_MS = 5000;

// Bound now, since a project's module may replace what it finds on `Deno`.
const write = Deno.stdout.writeSync.bind(Deno.stdout);

/** Reads one JSON value from stdin. It returns as soon as an object is whole: stdin may stay open. */
export async function readPayload(maxBytes: number): Promise<unknown> {
  const chunks: Uint8Array[] = [];
  const parse = (): unknown => JSON.parse(new TextDecoder().decode(concat(chunks)));
  let size = 0;
  let sizeWhenParsed = 0;
  for (let chunk = await nextChunk(); chunk; chunk = await nextChunk()) {
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) throw new UserError(`The payload is over ${maxBytes / 2 ** 20} MB`);
    if (chunk.findLast((byte) => byte > 0x20) !== CLOSING_BRACE) continue;
    // Text that is full of braces must not be parsed again for each chunk.
    if (size > 2 ** 20 && size < 2 * sizeWhenParsed) continue;
    sizeWhenParsed = size;
    const payload = orUndefined(parse);
    if (payload !== undefined) return payload;
  }
  try {
    return parse();
  } catch (error) {
    throw new UserError(`The payload on stdin is not JSON: ${messageOf(error)}`);
  }
}

function nextChunk(): Promise<Uint8Array | undefined> {
  const buffer = new Uint8Array(65536);
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), PATIENCE_MS);
    Deno.stdin.read(buffer).then((count) => {
      clearTimeout(timer);
      resolve(count === null ? undefined : buffer.subarray(0, count));
    }, reject);
  });
}

/** Writes a line, unless it is empty. `console.log` would load its formatting code in each hook. */
export function print(text: string): void {
  let bytes = new TextEncoder().encode(text && `${text}\n`);
  while (bytes.length) bytes = bytes.subarray(write(bytes));
}
