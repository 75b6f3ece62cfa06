export type FolderEntry = Pick<Deno.DirEntry, "name" | "isDirectory" | "isSymlink">;

/** A project's files, now or as they were. Paths are relative to `root`, which is itself "". */
export interface Files {
  root: string;
  /** In name order. Empty for a folder that is absent. */
  list(folder: string): FolderEntry[];
  /** Text with plain line ends and no byte order mark. Undefined when absent or over 1 MB. */
  read(path: string): string | undefined;
}
