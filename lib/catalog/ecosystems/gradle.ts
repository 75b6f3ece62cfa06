import { jvm } from "../languages/jvm.ts";
import type { Ecosystem } from "../types.ts";

export const gradle: Ecosystem = {
  name: "gradle",
  manifests: /^(build|settings)\.gradle(\.kts)?$/,
  language: jvm,
  outputs: [".gradle"],
  // A project with both builds has one set of tests.
  read: (place) =>
    place.has("pom.xml") ? undefined : { place, absorbs: (below) => !below.has("gradlew") },
};
