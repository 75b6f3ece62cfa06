import { encodeHex } from "@std/encoding/hex";
import { mustWriteRecord, readRecord, statePath } from "../state/records.ts";
import { remove } from "../system/files.ts";

interface StoredPassword {
  salt: string;
  iterations: number;
  hash: string;
}

/** OWASP's figure for PBKDF2 with SHA-256. */
const ITERATIONS = 600_000;
const file = () => statePath("password.json");

export function hasPassword(): boolean {
  return readRecord(file()) !== undefined;
}

export async function isPassword(attempt: string): Promise<boolean> {
  const stored = readRecord<StoredPassword>(file());
  return stored !== undefined && stored.hash === await derive(attempt, stored);
}

/** An empty password removes the stored one. */
export async function setPassword(password: string): Promise<void> {
  if (!password) return void remove(file());
  const salt = encodeHex(crypto.getRandomValues(new Uint8Array(16)));
  const settings = { salt, iterations: ITERATIONS };
  const hash = await derive(password, settings);
  mustWriteRecord(file(), { ...settings, hash }, "store the password");
}

async function derive(password: string, { salt, iterations }: Omit<StoredPassword, "hash">) {
  const bytes = (text: string) => new TextEncoder().encode(text.normalize());
  const key = await crypto.subtle.importKey("raw", bytes(password), "PBKDF2", false, [
    "deriveBits",
  ]);
  const algorithm = { name: "PBKDF2", hash: "SHA-256", salt: bytes(salt), iterations };
  return encodeHex(await crypto.subtle.deriveBits(algorithm, key, 256));
}
