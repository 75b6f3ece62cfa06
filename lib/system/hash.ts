import { encodeHex } from "@std/encoding/hex";

export async function hash(content: string | Uint8Array, algorithm = "SHA-256"): Promise<string> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  return encodeHex(await crypto.subtle.digest(algorithm, bytes as Uint8Array<ArrayBuffer>));
}

/** A short file name that stands for `text`: 64-bit FNV-1a, which needs no `await`. */
export function nameFor(text: string): string {
  let value = 0xcbf29ce484222325n;
  for (let index = 0; index < text.length; index++) {
    value = BigInt.asUintN(64, (value ^ BigInt(text.charCodeAt(index))) * 0x100000001b3n);
  }
  return value.toString(16).padStart(16, "0");
}
