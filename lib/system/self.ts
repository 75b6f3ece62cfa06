import { fromFileUrl, join } from "@std/path";

/** The argument array that starts this same gate, compiled or from source. */
export function selfCommand(): string[] {
  const source = Deno.mainModule.endsWith(".ts") && fromFileUrl(Deno.mainModule);
  if (!source) return [Deno.execPath()];
  return [Deno.execPath(), "run", "-A", "--config", join(source, "../deno.json"), source];
}
