import type { Formatter } from "../lib/model/formatter.ts";
import { preCommitHook, runsWithFlag } from "./_signs.ts";

const OWN_SETTINGS =
  /^\s*(\[\[(shell|bash)\]\]|(shell_variant|binary_next_line|switch_case_indent|space_redirects|keep_padding|function_next_line)\s*=)/m;

export const shfmt: Formatter = {
  name: "shfmt",
  extensions: [".sh", ".bash", ".bats", ".mksh"],
  interpreters: ["sh", "bash", "dash", "mksh", "bats"],
  configs: [{ files: [".editorconfig"], has: OWN_SETTINGS }, preCommitHook("shfmt")],
  overriddenBy: runsWithFlag("shfmt", "-i -ci -bn -sr -kp -fn --indent --case-indent"),
  unconfigured: "default",
  args({ path, texts }) {
    const ignores = texts(".editorconfig").some((text) => /^\s*ignore\s*=\s*true/m.test(text));
    return [...ignores ? ["--apply-ignore"] : [], "--filename", path];
  },
  declinesSilently: true,
  sample: { file: "a.sh", before: "if a;then\nb\nfi\n", after: "if a; then\n\tb\nfi\n" },
};
