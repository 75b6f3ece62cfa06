import { orUndefined } from "../../system/files.ts";
import { type Fields, fieldsOf } from "../../text/fields.ts";

/** Undefined when the text does not parse. The parser for comments loads only if it has to. */
export async function parseJsonc(text: string): Promise<Fields | undefined> {
  const plain = orUndefined(() => fieldsOf(JSON.parse(text)));
  if (plain) return plain;
  const { parse } = await import("@std/jsonc");
  return orUndefined(() => fieldsOf(parse(text)));
}
