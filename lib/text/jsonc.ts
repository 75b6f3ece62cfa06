import { parse } from "@std/jsonc";
import { orUndefined } from "../system/files.ts";
import { type Fields, fieldsOf } from "./fields.ts";

/** An object from JSON that may have comments. Undefined when the text does not parse. */
export function parseJsonc(text: string): Fields | undefined {
  // The built-in parser is many times faster, and most files are plain.
  return orUndefined(() => fieldsOf(JSON.parse(text))) ?? orUndefined(() => fieldsOf(parse(text)));
}
