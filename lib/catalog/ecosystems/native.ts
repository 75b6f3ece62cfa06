// The build systems of C and C++. Their checks build outside the project.
import { join } from "@std/path";
import { escape } from "@std/regexp";
import { Folder } from "../../system/folder.ts";
import { c } from "../languages/others.ts";
import type { Ecosystem } from "../types.ts";

/** Sets `$B` to the build folder, which is the usual one when the command is run by hand. */
export const SET_BUILD_FOLDER = 'B="${GATE_BUILD_DIR:-build}";';
/** Beside one of these, the C is an extension or a second build, which that project looks after. */
const OTHER_BUILDS =
  /^(Package\.swift|Cargo\.toml|go\.mod|pubspec\.yaml|binding\.gyp|(build|settings)\.gradle(\.kts)?)$/;
const BUILDS_EXTENSIONS =
  /scikit.build|meson-python|mesonpy|cmake-js|CMakeExtension|idf_component|ENV\{(IDF_PATH|ZEPHYR_BASE)\}/;

export const cmake = buildSystem("cmake", "CMakeLists.txt");
export const meson = buildSystem("meson", "meson.build", "CMakeLists.txt");

function buildSystem(name: string, file: string, rival = ""): Ecosystem {
  return {
    name,
    manifests: new RegExp(`^${escape(file)}$`),
    language: c,
    env: { CMAKE_BUILD_PARALLEL_LEVEL: String(navigator.hardwareConcurrency) },
    read(place, storage) {
      const isServing = ({ lineage }: Folder) =>
        lineage.some((above) =>
          above.namesLike(OTHER_BUILDS).length ||
          [file, "pyproject.toml", "setup.py", "package.json"].some((manifest) =>
            above.has(manifest) && BUILDS_EXTENSIONS.test(above.read(manifest))
          )
        );
      if (!/^\s*project\s*\(/im.test(place.read(file)) || place.has(rival) || isServing(place)) {
        return undefined;
      }
      return {
        place,
        env: { GATE_BUILD_DIR: storage("build", place.path, name) },
        absorbs: () => true,
      };
    },
    inCopy: ({ storage }) => ({ GATE_BUILD_DIR: join(storage, "native") }),
  };
}
