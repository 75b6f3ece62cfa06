import type { Ecosystem, Package, Unit } from "../../catalog/types.ts";
import type { Check } from "../../model/checks.ts";
import { Folder } from "../../system/folder.ts";
import type { LeftOutStep } from "./ci_calls.ts";

export interface FoundPackage extends Package, Unit {
  ecosystem: Ecosystem;
  checks: Check[];
  /** Those of its checks that are scripts, by their names. */
  byScript: Map<string, Check>;
}

/** What one look at a project found. */
export interface Found {
  root: Folder;
  packages: FoundPackage[];
  /** Some only stand for others or cannot be run, so `selectChecks` has to choose among them. */
  checks: Check[];
  leftOutOfCi: LeftOutStep[];
  /** The time and size of each file and folder that was looked at, by its absolute path. */
  stamps: Record<string, string>;
}
