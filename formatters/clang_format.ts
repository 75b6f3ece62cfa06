import type { Formatter } from "../lib/model/formatter.ts";
import { preCommitHook, runsWithFlag } from "./_signs.ts";

export const clangFormat: Formatter = {
  name: "clang-format",
  extensions: ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .cu .cuh .ino .mm".split(" "),
  configs: [{ files: [".clang-format", "_clang-format"] }],
  hints: [preCommitHook("clang-format")],
  unconfigured: "default",
  overriddenBy: runsWithFlag("clang-format", "--?style(?!.file)"),
  // Only the latest versions read it for stdin.
  excludedBy: ({ ignoredBy }) => ignoredBy([".clang-format-ignore"]),
  args: ({ path }) => [`--assume-filename=${path}`],
  declinesSilently: true,
  // It writes `} // namespace a`, repeats `//!` on a wrapped line, and drops a second `#include`.
  rewords: () => [/\}[ \t;]*\/[/*].*/g, /\/[/*][/*!]<?/g, /^\s*#\s*include.*/gm],
  sample: { file: "a.c", before: "int  a( ){return 1;}\n", after: "int a() { return 1; }\n" },
};
