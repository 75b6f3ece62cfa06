import { assertEquals } from "@std/assert";
import { dirname, join, resolve } from "@std/path";
import { shellQuote } from "../../lib/text/shell_quote.ts";
import { ClaudeSession } from "./claude_session.ts";
import { GATE, NODE_MODULES, tool } from "./tools.ts";

/**
 * A scratch home and project, removed at the end of the block that holds it with `await using`.
 * Programs get a clean environment, with git, node, npm and `tools` on PATH.
 */
export async function sandbox(files = {}, { git = true, tools = [] } = {}) {
  const box = new Sandbox(Deno.realPathSync(Deno.makeTempDirSync({ prefix: "gate-test-" })));
  box.provide("git", "node", "npm", ...tools);
  box.write(files);
  if (git) await box.initRepository();
  return box;
}

export class Sandbox {
  constructor(folder) {
    this.folder = folder;
    this.home = join(folder, "home");
    this.root = join(folder, "project");
    this.bin = join(folder, "bin");
    this.state = join(this.home, ".local/state/gate");
    const temp = join(folder, "tmp");
    for (const path of [this.home, this.root, this.bin, temp]) Deno.mkdirSync(path);
    this.env = {
      HOME: this.home,
      TMPDIR: temp,
      PATH: `${this.bin}:/usr/bin:/bin`,
      LANG: "C.UTF-8",
      GIT_CONFIG_NOSYSTEM: "1",
      // Whether a check starts ahead depends on the pace of the machine, so tests ask for that.
      GATE_RUN_AHEAD: "0",
      npm_config_update_notifier: "false",
    };
    this.write({
      "../home/.gitconfig":
        "[user]\nname = Test\nemail = test@example.invalid\n[init]\ndefaultBranch = main\n",
    });
  }

  /** Puts test tools on PATH. */
  provide(...names) {
    for (const name of names) Deno.symlinkSync(tool(name), join(this.bin, name));
  }

  /** Installs npm packages of the test tools into `folder`, as links, with their programs. */
  linkPackages(names, folder = ".") {
    const modules = this.path(folder, "node_modules");
    for (const name of names) {
      const manifest = JSON.parse(Deno.readTextFileSync(join(NODE_MODULES, name, "package.json")));
      const installed = join(modules, manifest.name);
      const programs = typeof manifest.bin === "string"
        ? { [manifest.name.split("/").pop()]: manifest.bin }
        : manifest.bin ?? {};
      for (const path of [dirname(installed), join(modules, ".bin")]) {
        Deno.mkdirSync(path, { recursive: true });
      }
      Deno.symlinkSync(join(NODE_MODULES, name), installed);
      for (const [program, file] of Object.entries(programs)) {
        Deno.symlinkSync(join("..", manifest.name, file), join(modules, ".bin", program));
      }
    }
  }

  /** An absolute path, from one relative to the project. */
  path(...parts) {
    return resolve(this.root, ...parts);
  }

  /** Writes files by path. An object is written as JSON, and text with `#!` is made executable. */
  write(files) {
    for (const [name, content] of Object.entries(files)) {
      const path = this.path(name);
      Deno.mkdirSync(dirname(path), { recursive: true });
      if (content instanceof Uint8Array) Deno.writeFileSync(path, content);
      else if (typeof content !== "string") {
        Deno.writeTextFileSync(path, `${JSON.stringify(content, null, 2)}\n`);
      } else Deno.writeTextFileSync(path, content, content.startsWith("#!") ? { mode: 0o755 } : {});
    }
  }

  /** A file's text, or undefined when it is absent. */
  read(name) {
    try {
      return Deno.readTextFileSync(this.path(name));
    } catch (error) {
      if (!(error instanceof Deno.errors.NotFound)) throw error;
    }
  }

  /** Starts a program in the project, with its streams piped. */
  spawn([program, ...args], { cwd = ".", env = {} } = {}) {
    return new Deno.Command(program, {
      args,
      cwd: this.path(cwd),
      clearEnv: true,
      env: { ...this.env, ...env },
      stdin: "piped",
      stdout: "piped",
      stderr: "piped",
    }).spawn();
  }

  /** Runs a program to its end, and gives `{code, stdout, stderr}`. */
  async run(command, { input = "", ...options } = {}) {
    const child = this.spawn(command, options);
    const fed = new Blob([input]).stream().pipeTo(child.stdin).catch(() => {});
    const { code, stdout, stderr } = await child.output();
    await fed;
    const decoder = new TextDecoder();
    return { code, stdout: decoder.decode(stdout), stderr: decoder.decode(stderr) };
  }

  /** Runs shell text that has to succeed, and gives its trimmed output. */
  async sh(script, options) {
    const { code, stdout, stderr } = await this.run(["/bin/sh", "-ec", script], options);
    assertEquals(code, 0, `${script}\n${stdout}${stderr}`);
    return stdout.trim();
  }

  async initRepository(cwd = ".") {
    Deno.mkdirSync(this.path(cwd), { recursive: true });
    await this.sh("git init -q && echo node_modules >> .git/info/exclude", { cwd });
    await this.commit("Start", cwd);
  }

  commit(message = "Work", cwd = ".") {
    return this.sh(`git add -A && git commit -q --allow-empty -m ${shellQuote(message)}`, { cwd });
  }

  /** The command that starts gate. A test can point it at the source. */
  gateCommand = [GATE];

  gate(args = [], options) {
    return this.run([...this.gateCommand, ...args], options);
  }

  /** A Claude Code session played by hand, without the client. */
  session(options) {
    return new ClaudeSession(this, options);
  }

  /** Every entry of gate's log, oldest first. */
  log() {
    const folder = join(this.state, "log");
    const days = [...Deno.readDirSync(folder)].map(({ name }) => name).sort();
    return days.flatMap((day) => this.read(join(folder, day)).split("\n"))
      .filter(Boolean).map((line) => JSON.parse(line));
  }

  async [Symbol.asyncDispose]() {
    await Deno.remove(this.folder, { recursive: true });
  }
}
