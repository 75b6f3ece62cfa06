/** A file, in the formatted file's folder or above it, that shows what a project uses. */
export interface Sign {
  /** A name that ends in a slash stands for each file in that folder. */
  files: string[];
  /** What it must hold. */
  has?: RegExp;
  /** What it must not hold. */
  lacks?: RegExp;
  /** It counts only for files with one of these endings. */
  only?: string[];
}

/** The file to format, and a view of the folders from its own up to the project's root. */
export interface FormatTarget {
  /** Absolute. */
  path: string;
  /** With its dot, in lower case. */
  extension: string;
  /** The text of each file called `name`, nearest first. */
  texts(name: string): string[];
  /** The same, parsed. A file with a syntax error is empty. */
  tomls<Shape>(name: string): Promise<Shape[]>;
  /** The first of these files whose gitignore rules match. `rulesOf` finds them in its text. */
  ignoredBy(names: string[], rulesOf?: (text: string) => string[]): Promise<string | undefined>;
}

export interface FormatterOutput {
  code: number;
  stdout: string;
  stderr: string;
}

/** A program that takes text on stdin and gives it back formatted. */
export interface Formatter {
  /** The program's name, and what `format.use` calls it. */
  name: string;
  /** Endings of the file names that it takes, in lower case. */
  extensions: string[];
  fileNames?: string[];
  /** It takes a file with no extension whose `#!` line names one of these. */
  interpreters?: string[];
  /** With one of these, it is offered the files that no other formatter takes. */
  extendedBy?: Sign[];

  /** Settings for the formatter itself. */
  configs: Sign[];
  /** Weaker signs, such as a dependency. They too opt a project in. */
  hints?: Sign[];
  /** Signs that opt in to nothing, such as lint settings. They only put it first among defaults. */
  traces?: Sign[];
  /** The project gives it a style on the command line, which gate's own call lacks. */
  overriddenBy?: Sign;
  /**
   * Where a project shows no sign of it: `standard` counts as opted in, `default` serves where the
   * neighbouring files agree with it, and otherwise it is not used.
   */
  unconfigured?: "standard" | "default";
  /** Gives way to any other formatter that the project opted into. */
  fallback?: boolean;
  /** Names the file that excludes the target, for an exclusion that the program misses on stdin. */
  excludedBy?(target: FormatTarget): Promise<string | undefined>;

  args(target: FormatTarget): string[] | Promise<string[]>;
  /** For a program that forgets its exclusions on stdin: a call that reveals them. */
  exclusion?: {
    isNeeded?(target: FormatTarget, text: string): boolean;
    args(target: FormatTarget): string[];
    says: RegExp;
  };
  /** It prints nothing for a file that it excludes or does not know. */
  declinesSilently?: boolean;
  /** It looks for its config from where it starts, so it starts in the file's folder. */
  startsBesideFile?: boolean;
  /** It cannot read stdin, so it starts in a scratch folder with the text and the files of this name. */
  worksInFolderWith?: string;
  /** It is prettier, which gate can keep loaded between edits. */
  hasWorker?: boolean;
  env?: Record<string, string>;
  /** Matches the text in which it may add or drop words, such as imports that it merges. */
  rewords?(target: FormatTarget): RegExp[];
  /** It fixes code too, so only a result that lacks most of the text is thrown away. */
  rewrites?: boolean;
  /** The formatted text, where that is not simply stdout after exit code 0. It may throw. */
  read?(output: FormatterOutput, input: string): string | undefined;

  /** `project` holds the other files that the sample needs, and `packages` its npm packages. */
  sample: {
    file: string;
    before: string;
    after: string;
    project?: Record<string, string>;
    packages?: string[];
    /** Only `test:toolchains` runs it. */
    needsToolchain?: boolean;
  };
}

/** As much of a formatter as it takes to claim a file. */
export type Style = Pick<Formatter, "extensions" | "configs" | "hints" | "fallback">;

/** As much of a formatter as it takes to run one. */
export type Runnable = Omit<Formatter, "extensions" | "sample">;
