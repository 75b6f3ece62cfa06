// One exchange a connection. Gate sends a request as a line of JSON. The worker sends a newline
// when it starts on that request, and then the reply.

/** Where a prettier command would run. */
export interface PrettierInstall {
  /** The folder of the prettier package. */
  install: string;
  cwd: string;
}

export interface Request extends PrettierInstall {
  path: string;
  text: string;
}

export type Reply =
  | { formatted: string }
  | { syntaxError: string }
  /** Something that the worker has loaded has changed since, so it has exited. */
  | { stale: true }
  /** Only the real command can say what is wrong. */
  | { unable: true };

export interface Settings extends PrettierInstall {
  root: string;
  socket: string;
  /** This file exists while the worker is at a job, during which it cannot answer. */
  busyMark: string;
  /** The worker lives for as long as this record holds its process id. */
  record: string;
  /** Absolute paths of files that are likely to be edited. */
  likely: string[];
}
