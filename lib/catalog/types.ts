// What gate can know of a language, an ecosystem and a tool. The engine names none of them.
import type { Check, CheckKind, CodeShortcut, Failure } from "../model/checks.ts";
import { Folder } from "../system/folder.ts";

export interface Language {
  name: string;
  /** With their dots. */
  extensions: string[];
  /** How its comments and strings are written. */
  syntax: "javascript" | "slashes" | "hashes";
  /** Matches the path of a test, wherever it lies. */
  testPaths?: RegExp;
  /** Matches the files that a runner takes from a folder of tests, whatever they are called. */
  runByFolder?: RegExp;
  /** Whether a test runs only when the command asks for its kind, as with a build tag. */
  runsOnRequest?(path: string, text: string): boolean;
  /** Any source file can hold tests. */
  hasInlineTests?: boolean;
  /** Opens a test case, and has a group called `name`. */
  testCase?: RegExp;
  /** Code that skips tests, or runs only some. */
  skips?: RegExp[];
  /** What silences a linter or a type checker, by where in the text it stands. */
  suppressions?: { comments?: RegExp[]; code?: RegExp[]; anywhere?: RegExp[] };
  /** Matches the skips and suppressions that are fair in a new test, such as a condition. */
  fairInNewTests?: RegExp;
  /** Shortcuts that no run of a test shows. A match starts in code, and may go on into a string. */
  shortcuts?: Partial<Record<CodeShortcut, RegExp[]>>;
  /** Matches the place of a stack frame in a library or the runtime. */
  libraryFrames?: RegExp;
  /** Parts of a failure's message that differ from run to run, such as addresses. */
  varies?: RegExp[];
  modules?: Modules;
}

/** How the files of a language load each other. */
export interface Modules {
  references(text: string): Reference[];
  /** The name, without its extension, of the file that stands for its folder. */
  index: string;
  /** Whether a name is that of a library. Without this, any name that matches no file is. */
  isExternal?(path: string, from: Folder): boolean;
  /** Matches the path of a file that takes effect without being imported. */
  isShared: RegExp;
  /** Matches the path of a file that is loaded for every test in its folder. */
  setsUp?: RegExp;
  /** Where an index makes its folder a package, and gathers the names of the files in it. */
  statementsIn?(text: string): Statement[];
  loadsByName: RegExp;
  startsPrograms: RegExp;
  readsFiles: RegExp;
}

/** A top-level statement, or one name of an import. */
export interface Statement {
  /** It differs whenever the statement does. */
  text: string;
  defines: string[];
  /** The names that it may take from its own file or from another. */
  uses: Set<string>;
  /** One that acts has an effect, as its file loads, beyond what it defines. */
  role?: "imports" | "imports all" | "acts";
}

/** A path that begins with a dot is relative to the file. Any other is the end of a path. */
export interface Reference {
  path: string;
  /** It need not be a file of the project. */
  isGuess?: boolean;
}

export interface Ecosystem {
  name: string;
  /** Matches the name of a file that makes its folder a package. */
  manifests: RegExp;
  /** Without one, it only has tasks that call the tools which other ecosystems find. */
  language?: Language;
  /** The program that runs its code, so that another version of it ends a pass. */
  runtime?: string;
  lockFiles?: string[];
  /** Its packages lie by version in a shared cache, so a copy gets those that its manifest names. */
  keepsEveryVersion?: boolean;
  /** Folders that hold installed packages. */
  installs?: string[];
  /** Matches the folders and files in an install that list packages or programs, and so may lead back. */
  installIndexes?: RegExp;
  /** The project's own command that installs its packages. */
  installCommand?(folder: Folder): string;
  /** For a package of the workspace that is installed and yet not found: what builds it. */
  buildCommand?(folder: Folder, name: string): string | undefined;
  /** Finds the name of a package that could not be loaded, as its first group. */
  missingPackage?: RegExp;
  /** Folders that hold a project's own programs, from a package's folder. */
  programFolders?: string[];
  /** The same, for an install that its manager keeps outside the project. They are absolute. */
  programsOutside?(folder: Folder): Promise<string[]>;
  /** The files through which other packages load this one. They may be products of its build. */
  entriesOf?(folder: Folder): string[];
  /** Files and folders whose time changes with what is installed. `*` is any one name. */
  installMarkers?: string[];
  /** Folders that its builds write. */
  outputs?: string[];
  /** Matches the paths that running its tools leaves behind. */
  caches?: RegExp;
  /** Keeps a check from downloading or writing more than it must. The person's own values win. */
  env?: Record<string, string>;
  /** Whether a root with no manifest holds its code all the same. */
  isLoose?(root: Folder): boolean;
  /** The further names that settings in `folder` give to paths from the root. `*` is any text. */
  aliasesIn?(folder: Folder): Promise<[alias: string, path: string][]>;
  /** The package in `folder`. It starts no process. */
  read(folder: Folder, storage: Storage): Package | undefined | Promise<Package | undefined>;
  /** Asks the build tool what a package consists of. `select` picks a unit on its command line. */
  units?(ask: AskTool, folder: Folder): Promise<(Unit & { select: string })[]>;
  /** The variables that keep a check in a copy of the project away from the project itself. */
  inCopy?(copy: Copy): Record<string, string>;
  /** Why what a check printed in a copy says nothing sure about that copy. */
  doubtInCopy?(copy: Copy, tools: Tool[]): string | undefined;
  /** Whether the output shows that the packages which the project declares are not installed. */
  lacksInstall?(output: string, folder: Folder): boolean;
}

/** An absolute path that gate keeps for this project, outside it. */
export type Storage = (...parts: string[]) => string;
/** What a command prints in the package's folder. Throws when it fails. */
export type AskTool = (command: string[], env?: Record<string, string>) => Promise<string>;

/** A copy of a project, in which checks can run. */
export interface Copy {
  /** The project that it stands for. */
  original: string;
  root: string;
  /** Holds `root`, and goes with it. */
  scratch: string;
  /** Outlasts the copy, for what its tools build. */
  storage: string;
}

/** A folder of code that others can depend on. */
export interface Unit {
  folder: string;
  /** What others call it. */
  name?: string;
  /** The names of what it is known to depend on. */
  needs?: string[];
}

/** A folder with a manifest. */
export interface Package extends Omit<Unit, "folder">, Pick<Check, "programFolders" | "env"> {
  place: Folder;
  /** Its named commands, among which its checks are looked for first. */
  scripts?: { file: string; names: string[]; invoke(name: string): string };
  /** Makes a shell command find the package's own programs, where PATH cannot. */
  launch?(command: string): string;
  /** The packages that its manifest declares. */
  members?: Package[];
  /** Checks of no usual kind. Each runs only when one of its `paths`, from this folder, changes. */
  extras?: (Detection & { name: string; paths: string[] })[];
  /** Whether it looks after a manifest of its own ecosystem in this folder below it. */
  absorbs?(folder: Folder): boolean;
}

/** What a command does besides checking. Each reads as the end of "`make test` …". */
export type Effect = Hazard | "never ends" | "rewrites files" | "installs programs";

/** An effect that reaches beyond the checkout. */
export type Hazard =
  | "starts containers"
  | "deploys or uses a cloud account"
  | "drives a browser against a running app"
  | "uses the development database";

/** A change to a command's arguments. What is added takes the place of the first that is dropped. */
export interface ArgumentEdit {
  drop: string[];
  add: string[];
}

/** A test, with its file given from where the tool runs. */
export interface TestAddress {
  file: string;
  name?: string;
}

/** How one call of a tool can be limited to some files. Paths are from where it runs. */
export interface Focus {
  language: Language;
  /** Whether the call as it stands may look at this file. */
  takes(path: string): boolean;
  edit(chosen: string[], others: string[]): ArgumentEdit;
}

export interface Tool {
  /** Each is a program, then the words that must follow it: `go test`, `node --test`. */
  commands: string[];
  kind?: CheckKind;
  /** What it runs, where no `detect` says so. */
  language?: Language;
  /** With none of these arguments, it builds instead. */
  buildsUnless?: string[];
  /** Whether its settings leave such a build without output. */
  writesNothing?(args: string[], folder: Folder): boolean;
  settings?: Setting[];

  /** What it does unless it is given one of `unless`. */
  effect?: Effect;
  unless?: string[];
  /** Arguments with an effect, beside the usual ones. With ` *` after it, one takes a value. */
  flags?: Partial<Record<Effect, string[]>>;
  /** Arguments that make it stop at the first failure. */
  bails?: string[];
  /** What makes it only report: in place of the argument with the effect, or else at the end. */
  harmlessWith?: string;

  /** For a launcher or a task runner: what this call starts, given the words after `commands`. */
  starts?(args: string[], folder: Folder): Body[] | undefined;
  /** Its first operand is a program, which it runs. */
  isInterpreter?: boolean;
  /** For a call that runs a script in each member of a workspace. It gets all arguments. */
  fansOut?(args: string[], folder: Folder): FanOut | undefined;
  /** It looks at every folder below its own. A function has the last word on one of them. */
  sweeps?: true | ((root: Folder, member: Folder) => boolean);

  /** Its check in a package of this ecosystem that has no script of its kind. */
  detect?: { in: Ecosystem; check(found: Package): Detection | undefined };
  /**
   * The check that CI's calls of it amount to, where they are not to be run as they are written.
   * Undefined when they add nothing to the other checks.
   */
  fromCi?(
    calls: string[][],
    folder: Folder,
    kind: CheckKind,
  ): Omit<Detection, "source"> | undefined;
  /** Whether a call in CI is for another machine, or for one part of the project. */
  isPartial?(args: string[]): boolean;
  /** It is detected only where the package has no other check of its kind. */
  isFallback?: boolean;
  /** What gate adds after `commands` where a check starts it directly. It changes no verdict. */
  addedArgs?(args: string[], storage: Storage, folder: Folder): string[];

  /** Makes a call with these arguments run only `tests`, or little more. */
  only?(tests: TestAddress[], args: string[], folder: Folder): ArgumentEdit | undefined;
  /**
   * The same for tests that are named as their source spells them. Undefined where that could run
   * one which the call passes over.
   */
  onlyCases?(
    tests: Required<TestAddress>[],
    args: string[],
    folder: Folder,
  ): ArgumentEdit | undefined;
  /** Undefined where the arguments or settings leave a doubt about what it looks at. */
  focus?(args: string[], folder: Folder, program: string): Promise<Focus | undefined>;
  /** Arguments that change what it prints, and never what it checks. */
  harmless?: RegExp;
  /** Matches the end of its output when all has passed. */
  greenEnding?: RegExp;
  /** The arguments that keep it from running what is in these files. */
  avoiding?(files: string[], folder: Folder): string[] | undefined;

  /** Every reader is given every output, so it must take only what is surely its tool's. */
  read?(lines: string[], run: ToolRun): Report;
  /** Its output looks like that of others, so `read` is given only a check that starts it. */
  readsOnlyOwn?: boolean;
  /** The output of each workspace member that failed. */
  split?(lines: string[], folder: Folder): MemberOutput[];
  /** Lines that say that it never got to look at the code. A first group is a missing program. */
  cannotStart?: RegExp[];
  /** The line with which it fails when there is nothing to check. */
  foundNothing?: RegExp;
  /** Matches what it prints around the output that matters. */
  noise?: RegExp;
}

/** Where a tool is configured. One list serves detection and weakening. */
export interface Setting {
  /** Matches a file's name. */
  file: RegExp;
  /** The tool's own part of a file that holds much else. */
  part?(text: string): string;
}

export interface Detection {
  run: string;
  /** The file that shows it. */
  source: string;
  /** Checks with the same lock take turns. */
  lock?: string;
  /** `run` with `{}` where the ecosystem's units go. */
  narrowed?: string;
  /** It would write into the project, so it runs in a copy. */
  inCopy?: boolean;
}

/** Shell text that a command starts: a script, a recipe's line or a launched program. */
export interface Body {
  text: string;
  folder: Folder;
  /** The file that holds it, from the root, and its name there. */
  script?: { file: string; name?: string };
  /** A pre or post script, which the main one can do without. */
  isHook?: boolean;
  /** It runs beside the other bodies, or whatever becomes of them. */
  isIndependent?: boolean;
  /** It means something only to its runner, so it cannot be lifted out of there. */
  needsRunner?: boolean;
}

export interface FanOut {
  /** Words among which the names of the scripts are. */
  scripts: string[];
  /** A filter leaves some members out. */
  onlySome?: boolean;
  /** It builds what a script depends on, so the script cannot be run alone. */
  buildsFirst?: boolean;
  /** It goes on to the other members after one fails. */
  goesOn?: boolean;
}

/** What one member printed, when a script ran in many. */
export interface MemberOutput {
  folder: Folder;
  /** What ran there, or "" where that is not known. */
  command: string;
  lines: string[];
}

export interface ToolRun {
  /** The arguments of every step of the check. */
  words: string[];
  folder: Folder;
}

export interface Report {
  failures: Failure[];
  /** The tool's own totals agree with `failures`, and it names no other reason for failing. */
  addsUp: boolean;
  /** A crash, a syntax error or a bail-out kept the tool from looking at everything. */
  stoppedEarly?: boolean;
}

/** A small project, which the tests take through detection, reading, blame and weakening. */
export interface ToolSample {
  needs?: {
    /** With `replay`, the first is what the check starts. */
    programs?: string[];
    /** From npm. */
    packages?: string[];
    /** Names the captured output that stands in for the tool, except in `test:toolchains`. */
    replay?: string;
    /** No task installs it, so it is always replayed. */
    isNeverInstalled?: boolean;
  };
  files: Record<string, string | object>;
  /** The check that gate finds there. */
  check: [name: string, run: string];
  /** This file is `start`, then `fresh` if the turn adds it, then `old`. Both of those fail. */
  source: { file: string; start?: string; old: string; fresh: string };
  /** Matches the report of `fresh`. */
  shows: RegExp;
  /** Files that would make the check easier to pass. */
  weakened: Record<string, string | object>;
}

/** A test file, and edits to it that the tests expect to be raised. */
export interface LanguageSample {
  file: string;
  text: string;
  /** Each replaces the first text with the second, and is raised with the third. */
  weakenings: (readonly [from: string, to: string, finding: string])[];
}
