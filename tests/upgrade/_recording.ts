// A sandbox as a released gate left it, kept in one file and put back at another place and time.
import { basename, dirname, join } from "@std/path";
import { sandbox } from "../support/sandbox.ts";
import { GATE, ROOT } from "../support/tools.ts";

/** Where the registered hooks expect the binary. */
export const INSTALLED = "home/.local/bin/gate";
const LEFT_OUT = /^(bin|tmp)$|\/\.git$|\/gate\/compiled$|^home\/\.(local\/bin|npm|cache)$/;
/** As in `2026-03-01T10:00:00.000Z` and `1772359200000`. */
const [ISO_TIME, EPOCH_MS] = [/\d{4}-\d\d-\d\dT[\d:.]+Z/g, /\b1\d{12}\b/g];

const fileOf = (name) => join(ROOT, `tests/fixtures/0.1.0/${name}.json`);

/** How 0.1.0 named a path's records. It is not imported, so that a change to gate's own shows. */
function nameFor(text) {
  const step = (value, letter) =>
    BigInt.asUintN(64, (value ^ BigInt(letter.charCodeAt(0))) * 0x100000001b3n);
  return text.split("").reduce(step, 0xcbf29ce484222325n).toString(16).padStart(16, "0");
}

function pathsIn(root, folder = "") {
  return [...Deno.readDirSync(join(root, folder))].flatMap(({ name, isDirectory }) => {
    const path = join(folder, name);
    if (LEFT_OUT.test(path)) return [];
    return isDirectory ? [`${path}/`, ...pathsIn(root, path)] : path;
  }).sort();
}

async function through(stream, bytes) {
  return await new Response(new Blob([bytes]).stream().pipeThrough(stream)).bytes();
}

/** The sandbox's path becomes `{{}}`, and the name that stands for a path in it `{{#PATH}}`. */
export async function saveRecording(name, box, isWanted = () => true) {
  const paths = pathsIn(box.folder).filter(isWanted);
  const [files, repositories] = [{}, {}];
  for (const path of paths) {
    const file = join(box.folder, path);
    if (path.endsWith("/")) {
      if (!box.read(`${file}.git/HEAD`)) continue;
      repositories[path] = (await box.run(["git", "fast-export", "--all"], { cwd: file })).stdout;
      continue;
    }
    const content = path.endsWith(".db")
      ? { gzip: (await through(new CompressionStream("gzip"), Deno.readFileSync(file))).toBase64() }
      : { text: box.read(file) };
    const { mtime, mode } = Deno.statSync(file);
    files[path] = { time: mtime.getTime(), mode: mode & 0o777, ...content };
  }
  let text = JSON.stringify({ time: Date.now(), repositories, files }, null, 1);
  for (const path of paths.map((path) => path.replace(/\/$/, ""))) {
    text = text.replaceAll(nameFor(join(box.folder, path)), `{{#${path}}}`);
  }
  Deno.writeTextFileSync(fileOf(name), `${text.replaceAll(box.folder, "{{}}")}\n`);
}

/** A sandbox in which 0.1.0 has just done its last work, and today's binary has taken its place. */
export async function upgraded(name, options) {
  const box = await sandbox({}, { git: false, ...options });
  const recording = JSON.parse(
    Deno.readTextFileSync(fileOf(name)).replaceAll("{{}}", box.folder)
      .replace(/\{\{#(.+?)\}\}/g, (_, path) => nameFor(join(box.folder, path))),
  );
  for (const [path, input] of Object.entries(recording.repositories)) {
    Deno.mkdirSync(join(box.folder, path), { recursive: true });
    await box.sh("git init -q; git fast-import --quiet; git reset -q", {
      cwd: `../${path}`,
      input,
    });
  }
  const delay = Date.now() - recording.time;
  const later = (time) => new Date(new Date(time).getTime() + delay);
  for (const [path, { time, mode, text, gzip }] of Object.entries(recording.files)) {
    const dated = basename(path).replace(
      /^\d{4}-\d\d-\d\d/,
      later(time).toISOString().slice(0, 10),
    );
    const file = join(box.folder, dirname(path), dated);
    box.write({
      [file]: gzip
        ? await through(new DecompressionStream("gzip"), Uint8Array.fromBase64(gzip))
        : text.replace(ISO_TIME, (iso) => later(iso).toISOString())
          .replace(EPOCH_MS, (ms) => later(Number(ms)).getTime()),
    });
    Deno.chmodSync(file, mode);
    Deno.utimeSync(file, later(time), later(time));
  }
  box.gateCommand = [join(box.folder, INSTALLED)];
  Deno.mkdirSync(dirname(box.gateCommand[0]), { recursive: true });
  Deno.symlinkSync(GATE, box.gateCommand[0]);
  return box;
}
