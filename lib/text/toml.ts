import { parse } from "smol-toml";
import { orUndefined } from "../system/files.ts";
import type { Fields } from "./fields.ts";

/** A TOML document's tables. One with a syntax error has none, as its own tool reads none of it. */
export function parseToml(text: string): Fields {
  return orUndefined(() => parse(text, { integersAsBigInt: "asNeeded" })) ?? {};
}
