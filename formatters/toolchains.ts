// The formatters that come with a language's own toolchain, and take few settings or none.
import type { Formatter } from "../lib/model/formatter.ts";
import { preCommitHook, runsCommand, runsWithFlag } from "./_signs.ts";

export const mixFormat: Formatter = {
  name: "mix",
  extensions: [".ex", ".exs"],
  configs: [{ files: [".formatter.exs"] }],
  args: ({ path }) => ["format", "--stdin-filename", path, "-"],
  // It writes 1000000 as 1_000_000.
  rewords: () => [/\b\d[\d_]{5,}/g],
  sample: {
    file: "a.ex",
    before: "a( 1 ,1000000)\n",
    after: "a(1, 1_000_000)\n",
    project: { ".formatter.exs": "[]\n" },
    needsToolchain: true,
  },
};

export const dartFormat: Formatter = {
  name: "dart",
  extensions: [".dart"],
  configs: [],
  hints: [{ files: ["pubspec.yaml"] }],
  overriddenBy: runsWithFlag("dart format", "-l --line-length --page-width"),
  unconfigured: "standard",
  args: ({ path }) => ["format", `--stdin-name=${path}`],
  sample: { file: "a.dart", before: "int  a=1;\n", after: "int a = 1;\n", needsToolchain: true },
};

export const zigFmt: Formatter = {
  name: "zig",
  extensions: [".zig"],
  configs: [{ files: ["build.zig"] }],
  unconfigured: "standard",
  args: () => ["fmt", "--stdin"],
  sample: { file: "a.zig", before: "const  a=1;\n", after: "const a = 1;\n", needsToolchain: true },
};

/** Whichever of the two is installed serves. */
export const terraformFmt = ["terraform", "tofu"].map((name): Formatter => ({
  name,
  extensions: [".tf", ".tofu", ".tfvars"],
  configs: [],
  unconfigured: "standard",
  args: () => ["fmt", "-"],
  env: { CHECKPOINT_DISABLE: "1" },
  sample: { file: "a.tf", before: "a=1\nbc=2\n", after: "a  = 1\nbc = 2\n", needsToolchain: true },
}));

export const dotnetFormat: Formatter = {
  name: "dotnet",
  extensions: [".cs"],
  configs: [{ files: [".editorconfig"], has: /^\s*csharp_(new_line|indent|space)/m }],
  hints: [runsCommand("dotnet[ -]format"), preCommitHook("dotnet-format")],
  // Its other passes load the whole solution, and change more than layout.
  args: () => ["format", "whitespace", "--folder"],
  worksInFolderWith: ".editorconfig",
  env: { DOTNET_NOLOGO: "1", DOTNET_GENERATE_ASPNET_CERTIFICATE: "false" },
  sample: {
    file: "src/A.cs",
    before: "class A {\nint a=1;\n}\n",
    after: "class A {\n  int a = 1;\n}\n",
    project: {
      ".editorconfig": "[*.cs]\ncsharp_new_line_before_open_brace = none\n",
      "src/.editorconfig": "[*.cs]\nindent_size = 2\n",
    },
    needsToolchain: true,
  },
};

export const swiftFormat: Formatter = {
  name: "swift-format",
  extensions: [".swift"],
  configs: [{ files: [".swift-format"] }],
  args: ({ path }) => ["format", "--assume-filename", path],
  sample: {
    file: "a.swift",
    before: "let  a=1\n",
    after: "let a = 1\n",
    project: { ".swift-format": '{ "version": 1 }\n' },
    needsToolchain: true,
  },
};
