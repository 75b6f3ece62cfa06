// Whether uncommitted work is all this session's, across its turns. A file's time names only its
// last author, so a file that has held someone else's work is marked until that is committed.
import { join } from "@std/path";
import type { Scope } from "../model/project.ts";
import type { Tree } from "../model/turn.ts";
import { commonGitFolder } from "../project/find_project.ts";
import { readRecord, writeRecord } from "../state/records.ts";
import { statOf } from "../system/files.ts";
import { SessionAuthorship } from "./authors.ts";
import { blobOf } from "./tree.ts";

/** Someone else's uncommitted work in one file. */
export interface Mark {
  /** Relative to the root. */
  path: string;
  /** The newest content that they left, where it was hashed. */
  blob?: string;
  /** When their work was first and last found. */
  since: number;
  at: number;
  /** When the file was next seen to have nothing uncommitted. */
  settled?: number;
}

export interface UncommittedFile {
  path: string;
  isIgnored?: boolean;
  /** The content that git keeps for it. Only what was written on top of that is in question. */
  keptId?: string | null;
}

export class SessionWork {
  readonly authorship: SessionAuthorship;
  readonly #marks: Map<string, Mark>;

  constructor(readonly scope: Scope) {
    this.authorship = new SessionAuthorship(scope);
    this.#marks = new Map(readMarks(scope).map((mark) => [mark.path, mark]));
  }

  async ownsFile({ path, isIgnored, keptId }: UncommittedFile): Promise<boolean> {
    const mark = this.#marks.get(path);
    if (mark && (isIgnored || !mark.settled && !this.#isKept(mark, keptId))) return false;
    return await this.authorship.wroteFile(path, { isIgnored });
  }

  /**
   * Whether the session made a commit, a stash or a staged version, without anyone else's work in
   * these `paths`. `seconds` is git's own time for it, which serves once the object is packed.
   */
  async ownsObject(name: string, paths: string[], seconds = 0): Promise<boolean> {
    const time = this.#timeOf(name) ?? seconds * 1000 + 999;
    const holdsOthers = paths.some((path) => {
      const mark = this.#marks.get(path);
      return mark && mark.since <= time && time <= (mark.settled ?? Infinity);
    });
    return !holdsOthers && await this.authorship.wasWriting(time);
  }

  /** Marks files as holding someone else's work from now on. */
  mark(files: Pick<Mark, "path" | "blob">[]): void {
    const at = Date.now();
    for (const { path, blob } of files) {
      const last = this.#marks.get(path);
      this.#marks.set(path, { path, blob, at, since: last?.since ?? at });
    }
    if (files.length) this.#store();
  }

  /** Marks the files in `tree` that someone else wrote last, and settles those that are clean. */
  async noteTree({ files }: Tree): Promise<void> {
    const present = files.filter(({ id }) => id);
    const dirty = new Set(present.map(({ path }) => path));
    const settling = [...this.#marks.values()].filter(({ path, settled }) =>
      !settled && !dirty.has(path)
    );
    for (const mark of settling) mark.settled = Date.now();
    if (settling.length) this.#store();

    // A move keeps a file's time, and git has the content of one that was only moved.
    const moved = new Set(files.flatMap(({ id, base }) => !id && blobOf(base) || []));
    const found: Pick<Mark, "path" | "blob">[] = [];
    for (const { path, id, base } of present) {
      const blob = blobOf(id);
      const mark = this.#marks.get(path);
      const isKnown = mark && !mark.settled && mark.blob === blob;
      if (isKnown || blob && (moved.has(blob) || blob === blobOf(base))) continue;
      if (!await this.authorship.wroteFile(path)) found.push({ path, blob });
    }
    this.mark(found);
  }

  /** What was staged or committed after the mark was made has the marked work in it. */
  #isKept(mark: Mark, keptId?: string | null): boolean {
    const blob = blobOf(keptId);
    return !!blob && (blob === mark.blob || (this.#timeOf(blob) ?? 0) > mark.at);
  }

  /** Git's own times are in whole seconds, but a new object is a file with a finer one. */
  #timeOf(name: string): number | undefined {
    const objects = join(commonGitFolder(this.scope.project.gitFolder!), "objects");
    return statOf(join(objects, name.slice(0, 2), name.slice(2)))?.mtime?.getTime();
  }

  #store(): void {
    writeRecord(marksPath(this.scope), { marks: [...this.#marks.values()] });
  }
}

export function readMarks(scope: Scope): Mark[] {
  return readRecord<{ marks: Mark[] }>(marksPath(scope))?.marks ?? [];
}

function marksPath({ session, project }: Scope): string {
  return session.projectPath(project.root, "others-work.json");
}
