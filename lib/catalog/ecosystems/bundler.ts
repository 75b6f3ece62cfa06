import { Folder } from "../../system/folder.ts";
import { ruby } from "../languages/ruby.ts";
import type { Ecosystem } from "../types.ts";

export const bundler: Ecosystem = {
  name: "bundler",
  manifests: /^Gemfile$/,
  language: ruby,
  runtime: "ruby",
  installs: [".bundle"],
  installCommand: () => "bundle install",
  missingPackage:
    /(?:cannot load such file -- |Could not find gem '|Could not find (?=[\w-]+-\d+\.\d))(\w+(?:-[a-z]\w*)*)/,
  installMarkers: ["vendor/bundle/ruby/*/gems/*"],
  read: (place) => ({ place, needs: gemsOf(place), launch: (command) => `bundle exec ${command}` }),
};

/** The gems that the folder's Gemfile and gemspec ask for. */
export function gemsOf(folder: Folder): string[] {
  const text = folder.namesLike(/^Gemfile$|\.gemspec$/).map((file) => folder.read(file)).join("\n");
  const declared = /^[ \t]*(?:gem|\w+\.add_\w*dependency)[ (]+["']([\w-]+)/gm;
  return [...text.matchAll(declared)].map(([, name]) => name);
}
