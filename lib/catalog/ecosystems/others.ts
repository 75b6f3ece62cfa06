// Ecosystems of which gate needs to know little more than their files.
import { Folder } from "../../system/folder.ts";
import { which } from "../../system/which.ts";
import { csharp, dart, elixir, hcl, shell, swift, zig } from "../languages/others.ts";
import type { Ecosystem } from "../types.ts";

const SOLUTION = /\.slnx?$/;

export const dotnet: Ecosystem = {
  name: "dotnet",
  manifests: /\.(slnx?|[cf]sproj|vbproj)$/,
  language: csharp,
  caches: /(^|\/)(bin\/(Debug|Release)\/|obj\/(Debug\/|Release\/|[^/]*(nuget|\.assets\.)))/,
  env: {
    DOTNET_CLI_UI_LANGUAGE: "en",
    DOTNET_GENERATE_ASPNET_CERTIFICATE: "false",
    DOTNET_NOLOGO: "1",
    MSBUILDDISABLENODEREUSE: "1",
  },
  read(place) {
    const [own] = place.namesLike(/proj$/);
    return {
      place,
      name: own,
      needs: own ? place.read(own).match(/[\w.-]+proj(?=")/g) ?? [] : [],
      absorbs: () => place.namesLike(SOLUTION).length > 0,
    };
  },
};

/** The folder's solution, or else its project. Of several, the one with the shortest name. */
export function dotnetTargetOf(folder: Folder): string {
  const solutions = folder.namesLike(SOLUTION);
  const targets = solutions.length ? solutions : folder.namesLike(dotnet.manifests);
  return targets.sort((a, b) => a.length - b.length)[0];
}

export const mix: Ecosystem = {
  name: "mix",
  manifests: /^mix\.exs$/,
  language: elixir,
  runtime: "elixir",
  installCommand: () => "mix deps.get",
  installMarkers: ["deps/*/hex_metadata.config"],
  outputs: ["_build"],
  read: (place) => ({
    place,
    needs: place.read("mix.exs").match(/(?<=\{:)\w+(?=,)/g) ?? [],
    absorbs: (below) => /^(apps|deps)\//.test(below.pathFrom(place)),
  }),
};

export const pub: Ecosystem = {
  name: "pub",
  manifests: /^pubspec\.yaml$/,
  language: dart,
  installs: [".dart_tool"],
  installCommand: (folder) => `${dartProgramOf(folder)} pub get`,
  lacksInstall: (output, { lineage }) =>
    /Target of URI doesn't exist: 'package:|package_config\.json/.test(output) &&
    lineage.every((above) => !above.has(".dart_tool")),
  installMarkers: [".dart_tool/package_config.json"],
  read: (place) => ({
    place,
    name: place.read("pubspec.yaml").match(/^name: *(\w+)/m)?.[1],
    needs: place.read("pubspec.yaml").match(/(?<=^ {2})\w+(?=:)/gm) ?? [],
  }),
};

export function dartProgramOf(folder: Folder): string {
  return /^\s+sdk: *["']?flutter/m.test(folder.read("pubspec.yaml")) ? "flutter" : "dart";
}

export const swiftPackages: Ecosystem = {
  name: "swift",
  manifests: /^Package\.swift$/,
  language: swift,
  lockFiles: ["Package.resolved"],
  outputs: [".build"],
  read: (place) => ({ place }),
};

export const zigBuild: Ecosystem = {
  name: "zig",
  manifests: /^build\.zig$/,
  language: zig,
  outputs: ["zig-out"],
  caches: /(^|\/)\.?zig-cache\//,
  read: (place) => ({ place, absorbs: () => true }),
};

export const terraform: Ecosystem = {
  name: "terraform",
  manifests: /\.(tf|tofu)$/,
  language: hcl,
  installs: [".terraform"],
  installCommand: (folder) => `${terraformProgramOf(folder)} init -backend=false`,
  installMarkers: [".terraform/*"],
  env: { CHECKPOINT_DISABLE: "1" },
  // A module that has not been set up on its own is validated through the one that calls it.
  read: (place) => ({ place, absorbs: (below) => !below.has(".terraform") }),
};

export function terraformProgramOf(folder: Folder): string {
  const isTofu = folder.namesLike(/\.tofu$|^\.opentofu-version$/).length > 0 ||
    folder.read(".terraform.lock.hcl").includes("opentofu") || !which("terraform") && which("tofu");
  return isTofu ? "tofu" : "terraform";
}

export const shellScripts: Ecosystem = {
  name: "shell",
  manifests: /^\.shellcheckrc$/,
  language: shell,
  isLoose: (root) => batsFolderIn(root) !== undefined,
  read: (place) => ({ place, absorbs: () => true }),
};

export function batsFolderIn(folder: Folder): string | undefined {
  return ["test", "tests"].find((name) =>
    folder.has(name) && folder.at(name).namesLike(/\.bats$/).length
  );
}

export const bazel: Ecosystem = {
  name: "bazel",
  manifests: /^(MODULE\.bazel|WORKSPACE(\.bazel)?)$/,
  read: (place) => ({ place, absorbs: () => true }),
};
