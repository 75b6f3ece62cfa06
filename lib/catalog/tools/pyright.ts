import { fileRequiring } from "../ecosystems/pypi.ts";
import type { Tool } from "../types.ts";
import { pythonSection, whereConfigured } from "./_python.ts";
import { isSet } from "./_settings.ts";

export const pyright: Tool = {
  commands: ["pyright", "basedpyright"],
  kind: "typecheck",
  settings: [{ file: /^pyrightconfig\.jsonc?$/ }, pythonSection("(based)?pyright")],
  detect: whereConfigured(
    () => pyright,
    (folder) =>
      fileRequiring(folder, "basedpyright") || isSet(folder, pyright, /basedpyright/)
        ? "basedpyright"
        : "pyright",
  ),
};
