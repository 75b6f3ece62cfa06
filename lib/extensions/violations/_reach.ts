// Which files the gates apply to is known only by loading them, so it is kept from their last run.
import { projectStatePath, readRecord, writeRecord } from "../../state/records.ts";
import { gatesStamp } from "../code_changes.ts";
import { matching } from "../gates/applies_to.ts";

interface Reach {
  stamp: string;
  /** One list for each gate. */
  appliesTo: string[][];
}

const pathOf = (root: string) => projectStatePath(root, "reach.json");

export function rememberReach(root: string, reach: Reach): void {
  writeRecord(pathOf(root), reach);
}

/** A gate can get its list from a file that the stamp misses, so the stop must not rely on this. */
export async function mayConcernGates(root: string, files: string[]): Promise<boolean> {
  const reach = readRecord<Reach>(pathOf(root));
  if (reach?.stamp !== gatesStamp(root)) return true;
  const matches = await Promise.all(reach.appliesTo.map((entries) => matching(files, entries)));
  return matches.some((found) => found.length > 0);
}
