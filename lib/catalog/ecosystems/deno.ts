import { Folder } from "../../system/folder.ts";
import { type Fields, fieldsOf, textOf } from "../../text/fields.ts";
import { parseJsonc } from "../../text/jsonc.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { javascript } from "../languages/javascript.ts";
import type { Ecosystem } from "../types.ts";

export const DENO_JSON = /^deno\.jsonc?$/;

export const deno: Ecosystem = {
  name: "deno",
  manifests: DENO_JSON,
  language: javascript,
  read(place) {
    const { file, manifest } = denoManifestOf(place);
    const invoke = (task: string) => `deno task ${shellQuote(task)}`;
    return {
      place,
      name: textOf(manifest?.name),
      scripts: { file, names: Object.keys(fieldsOf(manifest?.tasks)), invoke },
      absorbs: () => !!manifest?.workspace,
    };
  },
};

export function denoManifestOf(folder: Folder): { file: string; manifest?: Fields } {
  const [file = "deno.json"] = folder.namesLike(DENO_JSON);
  return { file, manifest: folder.parsed(file, parseJsonc) };
}
