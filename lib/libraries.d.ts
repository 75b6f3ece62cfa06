// Types for the parts that gate calls of libraries that ship none.

declare module "@std/async/abortable" {
  export function abortable<T>(promise: Promise<T>, signal: AbortSignal): Promise<T>;
}

declare module "@std/async/delay" {
  export function delay(ms: number, options?: { signal?: AbortSignal }): Promise<void>;
}

declare module "@std/async/pool" {
  export function pooledMap<T, R>(
    limit: number,
    items: Iterable<T>,
    work: (item: T) => Promise<R>,
  ): AsyncIterableIterator<R>;
}

declare module "@std/bytes" {
  export function concat(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer>;
  export function indexOfNeedle(source: Uint8Array, needle: Uint8Array): number;
  export function equals(a: Uint8Array, b: Uint8Array): boolean;
}

declare module "@std/cli" {
  export function parseArgs(args: string[], options: {
    boolean?: string[];
    string?: string[];
    alias?: Record<string, string>;
    unknown?: (argument: string, key?: string) => boolean;
  }): { _: string[]; [flag: string]: unknown };
}

declare module "@std/cli/prompt-secret" {
  export function promptSecret(message?: string): string | null;
}

declare module "@std/encoding/hex" {
  export function decodeHex(text: string): Uint8Array;
  export function encodeHex(bytes: ArrayBuffer | Uint8Array): string;
}

declare module "@std/fmt/colors" {
  export function bold(text: string): string;
  export function dim(text: string): string;
  export function green(text: string): string;
  export function red(text: string): string;
  export function yellow(text: string): string;
  export function setColorEnabled(enabled: boolean): void;
  export function stripAnsiCode(text: string): string;
}

declare module "@std/jsonc" {
  export function parse(text: string): unknown;
}

declare module "@std/path" {
  export function basename(path: string, suffix?: string): string;
  export function dirname(path: string): string;
  export function extname(path: string): string;
  export function fromFileUrl(url: string | URL): string;
  export function isAbsolute(path: string): boolean;
  export function join(...paths: string[]): string;
  export function normalize(path: string): string;
  export function relative(from: string, to: string): string;
  export function resolve(...paths: string[]): string;
  export function toFileUrl(path: string): URL;
}

declare module "@std/regexp" {
  export function escape(text: string): string;
}

declare module "@std/text" {
  export function closestString(word: string, candidates: readonly string[]): string;
  export function levenshteinDistance(a: string, b: string): number;
}

declare module "@std/yaml" {
  export function parse(text: string, options?: Record<string, unknown>): unknown;
  export function stringify(value: unknown, options?: Record<string, unknown>): string;
}

declare module "picomatch" {
  export default function picomatch(
    globs: string | readonly string[],
    options?: { dot?: boolean; basename?: boolean; nocase?: boolean; [option: string]: unknown },
  ): (path: string) => boolean;
}

declare module "sql.js" {
  type Value = string | number | Uint8Array | null;
  export interface Database {
    run(sql: string, parameters?: Value[]): Database;
    exec(sql: string, parameters?: Value[]): { columns: string[]; values: Value[][] }[];
    export(): Uint8Array;
    close(): void;
  }
  export default function initSqlJs(
    options?: Record<string, unknown>,
  ): Promise<{ Database: new (bytes?: Uint8Array) => Database }>;
}
