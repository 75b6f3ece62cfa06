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
  // A header may need the one before it, so their order is no layout.
  args: ({ path }) => [`--assume-filename=${path}`, "--sort-includes=false"],
  declinesSilently: true,
  // It writes `} // namespace a`, and repeats `//!` on a wrapped line.
  rewords: () => [/\}[ \t;]*\/[/*].*/g, /\/[/*][/*!]<?/g],
  sample: { file: "a.c", before: "int  a( ){return 1;}\n", after: "int a() { return 1; }\n" },
};
