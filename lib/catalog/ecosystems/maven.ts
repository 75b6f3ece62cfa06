import { Folder } from "../../system/folder.ts";
import { jvm } from "../languages/jvm.ts";
import type { Ecosystem } from "../types.ts";

export const maven: Ecosystem = {
  name: "maven",
  manifests: /^pom\.xml$/,
  keepsEveryVersion: true,
  language: jvm,
  outputs: ["target"],
  read(place) {
    const pom = pomOf(place);
    return {
      place,
      name: pom.replace(/<parent>.*?<\/parent>/s, "").match(/<artifactId>([^<]+)/)?.[1],
      needs: pom.match(/(?<=<artifactId>)[^<]+/g) ?? [],
      absorbs: () => pom.includes("<module>"),
    };
  },
};

export function pomOf(folder: Folder): string {
  return folder.read("pom.xml").replace(/<!--.*?-->/gs, "");
}
