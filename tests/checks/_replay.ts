// What a heavy tool really printed for its sample, and a program that prints it again.
import { listFolder } from "../../lib/system/files.ts";
import { ROOT } from "../support/tools.ts";

const fixture = (name, count) => `${ROOT}/tests/fixtures/outputs/${name}_${count}.txt`;

export function replayer({ needs: { programs: [program], replay }, source }) {
  const script = `#!/bin/sh
    grep -qi recent ${source.file} && count=two || count=one
    sed -E "s#(^|[^.])/project#\\\\1$PWD#g" "${fixture(replay, "$count")}"; exit 1`;
  return { [`../bin/${program}`]: script };
}

/** Writes a sample's fixtures anew, from the logs of gate's own runs of the real tool. */
export async function capture(
  { needs: { replay }, source: { file, start = "", old, fresh } },
  box,
) {
  for (const [count, text] of [["two", start + fresh + old], ["one", start + old]]) {
    box.write({ [file]: text });
    await box.gate([], { env: { XDG_STATE_HOME: box.path("../capture") } });
    const projects = box.path("../capture/gate/projects");
    const logs = `${projects}/${listFolder(projects)[0].name}/output`;
    const printed = box.read(`${logs}/${listFolder(logs).at(-1).name}`)
      .replaceAll(box.root, "/project").replaceAll(box.folder, "/tmp")
      .replace(/\/[\w/.-]*\/\.cache\/(toolchains|conda)/g, "/opt")
      .replace(/^(Download(ing|ed) from|Progress|Picked up) .*\n/gm, "");
    Deno.writeTextFileSync(fixture(replay, count), printed);
  }
}
