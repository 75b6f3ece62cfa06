import { orUndefined } from "../../system/files.ts";

export type Fields = Record<string, unknown>;

/** A manifest can hold anything, so whatever is not an object counts as an empty one. */
export function fieldsOf(value: unknown): Fields {
  return value && typeof value === "object" ? value as Fields : {};
}

export function textsOf(value: unknown): string[] {
  return [value].flat().filter((item) => typeof item === "string");
}

/** Undefined when the text does not parse. The parser for comments loads only if it has to. */
export async function parseJsonc(text: string): Promise<Fields | undefined> {
  const plain = orUndefined(() => fieldsOf(JSON.parse(text)));
  if (plain) return plain;
  const { parse } = await import("@std/jsonc");
  return orUndefined(() => fieldsOf(parse(text)));
}
