import { listFolder } from "../../lib/system/files.ts";
import { sandbox } from "../support/sandbox.ts";

export const UNTIDY = "const  a=1\n";
export const TIDY = "const a = 1;\n";

/** A committed project that has opted into prettier and installed it. */
export async function prettierProject(files = {}, options = {}) {
  const box = await sandbox({ ".prettierrc.json": {}, ...files }, options);
  box.linkPackages(["prettier"]);
  return box;
}

/** A project whose `.txt` files go through a shell script, which upper-cases unless told otherwise. */
export function scriptProject(files = {}, { script = "tr a-z A-Z", format, git } = {}) {
  return sandbox({
    ".gate/config.jsonc": {
      format: { use: { "*.txt": { run: ["./tidy", "{file}"] } }, ...format },
    },
    "tidy": `#!/bin/sh\necho "$1" >> "$HOME/calls"\n${script}\n`,
    ...files,
  }, { git });
}

/** How often the script of {@linkcode scriptProject} has run. */
export function calls(box) {
  return box.read("../home/calls")?.trim().split("\n").length ?? 0;
}

export function lines(count, make) {
  return Array.from({ length: count }, (_, index) => `${make(index)}\n`).join("");
}

export function formatLog(box) {
  return box.log().filter(({ type }) => type === "format").map(({ message }) => message);
}

/** The record of the project's prettier worker: `{pid, socket}`. */
export function workerOf(box) {
  const record = listFolder(`${box.state}/workers`).find(({ name }) => name.endsWith(".json"));
  return record && JSON.parse(box.read(`${box.state}/workers/${record.name}`));
}
