import type { Formatter } from "../lib/model/formatter.ts";
import { preCommitHook } from "./_signs.ts";

export const clangFormat: Formatter = {
  name: "clang-format",
  extensions: ".c .h .cc .cpp .cxx .c++ .hh .hpp .hxx .h++ .cu .cuh .ino .mm".split(" "),
  configs: [{ files: [".clang-format", "_clang-format"] }],
  hints: [preCommitHook("clang-format")],
  unconfigured: "default",
  args: ({ path }) => [`--assume-filename=${path}`],
  declinesSilently: true,
  sample: { file: "a.c", before: "int  a( ){return 1;}\n", after: "int a() { return 1; }\n" },
};
