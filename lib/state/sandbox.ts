// An agent's sandbox on macOS lets hooks write to ~/.cache, but not to the state folder. With no
// state a stop cannot count its blocks, and so would never block.
import { join } from "@std/path";
import { homeFolder, orUndefined } from "../system/files.ts";
import { makePrivateFolder, statePath, writeRecord } from "./records.ts";

/** What the person sets up from a terminal, which a hook in the sandbox can still read. */
const SET_UP_BY_PERSON = ["trusted", "password.json", "path.json", "memory"];

/** Keeps the state of this process and of its children in ~/.cache/gate, if it has to. */
export function moveStateIfReadOnly(): void {
  if (writeRecord(statePath("writable.json"), {})) return;
  const cache = join(homeFolder(), ".cache/gate");
  orUndefined(() => makePrivateFolder(cache));
  for (const name of SET_UP_BY_PERSON) {
    orUndefined(() => Deno.symlinkSync(statePath(name), join(cache, name)));
  }
  Deno.env.set("GATE_HOME", cache);
}
