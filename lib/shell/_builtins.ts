// The builtins that change the state of the shell.
import { parseOptions } from "../text/parse_options.ts";
import { assign, type Frame, valuesIn } from "./_frame.ts";
import { isKnown, pathIn, UNKNOWN } from "./words.ts";

type Builtin = (args: string[], frame: Frame) => void;

export const BUILTINS: Record<string, Builtin> = {
  cd,
  pushd(args, frame) {
    frame.scope.pushedFolders = [frame.scope.folder, ...frame.scope.pushedFolders];
    cd(args.length ? args : [UNKNOWN], frame);
  },
  popd(_, { scope }) {
    if (scope.pushedFolders.length) [scope.folder, ...scope.pushedFolders] = scope.pushedFolders;
  },
  export: (args, frame) => declare(["-x", ...args], frame),
  declare,
  typeset: declare,
  local: declare,
  readonly: declare,
  unset(args, frame) {
    for (const name of parseOptions(args).operands) assign(frame, name, [""]);
  },
  read,
  mapfile: readLines,
  readarray: readLines,
  set,
  shift([count = "1"], { scope }) {
    scope.positional = scope.positional.toSpliced(1, Number(count));
  },
  exit,
  return: exit,
};

function cd(args: string[], frame: Frame): void {
  const { scope } = frame;
  const [word] = parseOptions(args).operands;
  const previous = scope.variables.OLDPWD?.[0];
  const target = word === "-" ? previous : word ?? valuesIn(scope, "HOME")?.[0];
  scope.variables.OLDPWD = [scope.folder ?? UNKNOWN];
  if (target !== "") scope.folder = pathIn(scope.folder, target);
}

function declare(args: string[], frame: Frame): void {
  const { operands, has } = parseOptions(args);
  for (const operand of operands) {
    const [, name, value] = operand.match(/^([^=]*)(?:=(.*))?$/s)!;
    const values = value === undefined ? valuesIn(frame.scope, name) : [value];
    if (values) assign(frame, name, values, has("-x"));
  }
}

function read(args: string[], frame: Frame): void {
  const { operands, value } = parseOptions(args, "-a -d -n -N -p -t -u");
  const names = operands.length ? operands : [value("-a") ?? "REPLY"];
  const [line] = (frame.input ?? UNKNOWN).split("\n", 1);
  const fields = names.length > 1 ? line.trim().split(/\s+/) : [line];
  for (const [index, name] of names.entries()) {
    const field = index < names.length - 1 ? fields[index] : fields.slice(index).join(" ");
    assign(frame, name, [isKnown(line) ? field ?? "" : UNKNOWN]);
  }
}

function readLines(args: string[], frame: Frame): void {
  const { operands: [name = "MAPFILE"], has } = parseOptions(args, "-d -n -O -s -u -C -c");
  assign(frame, name, (frame.input ?? UNKNOWN).split(has("-d") ? "\0" : "\n").filter(Boolean));
}

/** `set`, which also serves for the options that a shell is started with. */
export function set(args: string[], { scope }: Frame): void {
  for (const [index, word] of args.entries()) {
    if (word === "--") {
      scope.positional = [scope.positional[0], ...args.slice(index + 1)];
      return;
    }
    const on = word[0] === "-";
    const named = /^[-+]\w*o$/.test(word) && args[index + 1];
    if (/^[-+]\w*e/.test(word) || named === "errexit") scope.errexit = on;
    if (named === "pipefail") scope.pipefail = on;
  }
}

function exit([code]: string[], { run }: Frame): void {
  if (!Number(code)) run.mayHaveExited = true;
}
