import type { Language } from "../types.ts";

/** Languages of which gate knows little more than which files are code and which are tests. */
export const OTHER_LANGUAGES: Language[] = [
  {
    name: "shell",
    extensions: [".sh", ".bash", ".bats"],
    syntax: "hashes",
    testPaths: /\.bats$/,
    suppressions: { comments: [/\bshellcheck disable/] },
  },
  {
    name: "C or C++",
    extensions: [".c", ".cc", ".cpp", ".cxx", ".h", ".hpp"],
    syntax: "slashes",
    testPaths: /_(test|spec)\.(c|cc|cpp)$/,
    suppressions: { comments: [/\bNOLINT\w*/] },
  },
  {
    name: "C#",
    extensions: [".cs"],
    syntax: "slashes",
    testPaths: /Tests?\.cs$/,
    runByFolder: /./,
  },
  {
    name: "Swift",
    extensions: [".swift"],
    syntax: "slashes",
    testPaths: /Tests?\.swift$/,
    runByFolder: /./,
  },
  { name: "PHP", extensions: [".php"], syntax: "slashes", testPaths: /(Tests?|TestCase)\.php$/ },
  {
    name: "Elixir",
    extensions: [".ex", ".exs"],
    syntax: "hashes",
    testPaths: /_(test|spec)\.exs?$/,
  },
];

/** Comments that silence a tool which reads many languages. */
export const USUAL_SUPPRESSIONS = [/\bNOSONAR\b/];
