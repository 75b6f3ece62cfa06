import { basename } from "@std/path";
import { exists, foldersUp } from "../../system/files.ts";
import { lookUp } from "../../text/fields.ts";
import { parseOptions } from "../../text/parse_options.ts";
import type { SimpleCommand } from "../types.ts";
import { pathIn, programOf, UNKNOWN } from "../words.ts";
import { REF_CHANGES, startBranch, switchTo } from "./_ref_changes.ts";
import { type GitCall, gitCall } from "./git_call.ts";
import {
  addSetting,
  type GitLocation,
  readRepository,
  type Repository,
  workTreeKey,
} from "./repository.ts";

/** Other tools that leave HEAD on a branch whose name cannot be known. */
const SWITCHES_BRANCH =
  /^(gh (pr checkout|co|issue develop)|glab mr checkout|gt (create|checkout|co)|git flow \w+ start)( |$)/;

/** The repositories that a shell text works in, as its commands leave them one after another. */
export class Repositories {
  #byKey = new Map<string, Repository>();
  /** The repositories and worktrees that the text itself makes, by folder. */
  #created = new Map<string, Repository>();

  /** The state that `call` finds, with its own `-c` settings. */
  async seenBy(call: GitCall): Promise<Repository> {
    const repository = await this.#at(call);
    if (!call.settings.length) return repository;
    const own = { ...repository, config: new Map(repository.config) };
    for (const [key, value] of call.settings) addSetting(own, key, value);
    return own;
  }

  async apply(command: SimpleCommand): Promise<void> {
    const { args } = command;
    if (SWITCHES_BRANCH.test([programOf(args), ...args.slice(1, 4)].join(" "))) {
      (await this.#at(command)).head = UNKNOWN;
    }
    const call = gitCall(command);
    if (!call) return;
    if (call.name === "init") await this.#init(call);
    if (call.name === "worktree" && call.rest[0] === "add") await this.#addWorktree(call);
    const change = lookUp(REF_CHANGES, call.name);
    if (change) await change(await this.#at(call), call, command);
  }

  async #at(place: GitLocation): Promise<Repository> {
    const created = place.folder && foldersUp(place.folder).find((up) => this.#created.has(up));
    if (created) return this.#created.get(created)!;
    const key = workTreeKey(place);
    if (!this.#byKey.has(key)) this.#byKey.set(key, await readRepository(place));
    return this.#byKey.get(key)!;
  }

  async #init({ rest, folder }: GitCall): Promise<void> {
    const { operands: [name = "."], value } = parseOptions(rest, "-b --initial-branch");
    const path = pathIn(folder, name);
    if (!path || exists(`${path}/.git`)) return;
    const head = value("-b", "--initial-branch") ?? UNKNOWN;
    this.#created.set(path, { ...await readRepository({}), head });
  }

  /** A new working tree shares all but its HEAD with the old one. */
  async #addWorktree(call: GitCall): Promise<void> {
    const flags = parseOptions(call.rest, "-b -B --reason");
    const { operands: [, name, start], has, value } = flags;
    const path = pathIn(call.folder, name);
    if (!path) return;
    const added = { ...await this.#at(call), head: "" };
    const branch = value("-b", "-B") ?? (start ? undefined : basename(path));
    if (!has("-d", "--detach")) {
      if (branch) startBranch(added, branch, start, flags);
      switchTo(added, branch ?? start);
    }
    this.#created.set(path, added);
  }
}
