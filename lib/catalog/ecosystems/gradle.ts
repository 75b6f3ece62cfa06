import { jvm } from "../languages/jvm.ts";
import type { Ecosystem } from "../types.ts";

export const gradle: Ecosystem = {
  name: "gradle",
  manifests: /^(build|settings)\.gradle(\.kts)?$/,
  keepsEveryVersion: true,
  language: jvm,
  outputs: [".gradle"],
  read(place) {
    // A project with both builds has one set of tests, and one without sources only packages others.
    const isOwn = !place.has("pom.xml") &&
      (!place.parent || place.has("src") ||
        place.namesLike(/^(settings\.gradle|gradlew)/).length > 0);
    return isOwn ? { place, absorbs: (below) => !below.has("gradlew") } : undefined;
  },
};
