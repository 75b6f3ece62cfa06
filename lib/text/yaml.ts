import { orUndefined } from "../system/files.ts";
import { type Fields, fieldsOf } from "./fields.ts";

let parse: ((text: string) => unknown) | undefined;

/** Few projects need the parser, so it is loaded on request, and {@linkcode parseYaml} waits for that. */
export async function loadYaml(): Promise<void> {
  ({ parse } = await import("@std/yaml"));
}

/** A YAML document's mapping. One with a syntax error has none, as its own tool reads none of it. */
export function parseYaml(text: string): Fields {
  return fieldsOf(orUndefined(() => parse?.(text)));
}
