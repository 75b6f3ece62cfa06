import type { Baseline } from "./format_near.ts";
import { type Formatted, formatText, optionsFor, type Prettier } from "./format_text.ts";
import { learnAhead, worthLearning } from "./learn_ahead.ts";
import type { PrettierInstall, Reply, Request, Settings } from "./protocol.ts";
import { type NodeModules, watchReads } from "./watch_reads.ts";

/** The worker's main function. It does one thing at a time, since each has its own folder. */
export function serve(node: NodeModules, load: (path: string) => Prettier, settings: Settings) {
  if (!node.worker_threads.isMainThread) return learnAhead(node, load(settings.install), settings);
  const { fs, net, process } = node;
  const readUnwatched = fs.readFileSync;
  const reads = watchReads(node);
  const baselines = new Map<string, Baseline>();
  let queue = Promise.resolve();
  let lastRequest = Date.now();
  const unmark = () => fs.rmSync(settings.busyMark, { force: true });

  function enqueue(job: () => unknown): void {
    const mark = () => fs.writeFileSync(settings.busyMark, "");
    queue = queue.then(mark).then(job).then(unmark, unmark);
  }

  async function format(
    { install, cwd }: PrettierInstall,
    path: string,
    text: string,
  ): Promise<Formatted> {
    process.chdir(cwd);
    const prettier = load(install);
    await prettier.clearConfigCache();
    if (!["index.mjs", "index.js"].some((entry) => reads.hasSeen(`${install}/${entry}`))) {
      throw new Error("Loaded modules cannot be watched");
    }
    return formatText(prettier, await optionsFor(prettier, path), text, baselines);
  }

  async function answer({ path, text, ...place }: Request): Promise<Reply> {
    if (reads.anyChanged()) return { stale: true };
    try {
      const { text: formatted, learn } = await format(place, path, text);
      if (learn) enqueue(learn);
      return { formatted };
    } catch (error) {
      const { codeFrame, message } = Object(error);
      if (/^No parser could be inferred/.test(message)) return { formatted: "" };
      return codeFrame ? { syntaxError: message.split("\n")[0] } : { unable: true };
    }
  }

  fs.rmSync(settings.socket, { force: true });
  net.createServer((socket) => {
    let line = "";
    socket.setEncoding("utf8").on("error", () => socket.destroy()).on("data", (chunk: string) => {
      line += chunk;
      if (!chunk.endsWith("\n")) return;
      lastRequest = Date.now();
      enqueue(async () => {
        // Gate may have tired of waiting, and run the plain command.
        if (!socket.writable) return;
        socket.write("\n");
        const reply = await answer(JSON.parse(line));
        // A failed import stays failed for the life of a process.
        const isSpent = "stale" in reply || "unable" in reply;
        if (isSpent) {
          fs.rmSync(settings.socket, { force: true });
          unmark();
        }
        await new Promise<void>((sent) => {
          socket.on("close", sent).end(JSON.stringify(reply), sent);
          if (socket.destroyed) sent();
        });
        if (isSpent) process.exit();
      });
    });
  }).listen(settings.socket);

  // The first edit need not wait for the usual parser to load.
  enqueue(() => format(settings, `${settings.cwd}/a.ts`, "const a = (b: C) => d(b)"));
  enqueue(() => {
    if (!worthLearning(node, settings).length) return;
    new node.worker_threads.Worker(process.argv[1])
      .on("message", ([key, baseline]) => baselines.has(key) || baselines.set(key, baseline))
      .on("error", () => {/* The first edit is then formatted whole. */});
  });

  const isOurs = () => JSON.parse(readUnwatched(settings.record, "utf8")).pid === process.pid;
  setInterval(() => {
    const isIdle = Date.now() - lastRequest > 15 * 60 * 1000;
    const hasRecord = fs.existsSync(settings.record);
    // A successor has taken the socket's name.
    if (hasRecord && !isOurs()) process.exit();
    if (hasRecord && !isIdle && fs.existsSync(settings.root)) return;
    fs.rmSync(settings.socket, { force: true });
    process.exit();
  }, 500);
}
