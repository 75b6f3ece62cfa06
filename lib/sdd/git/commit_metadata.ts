import { relative } from "@std/path";
import { exactText } from "../../system/files.ts";
import { git, gitBytes, GitError, tryGit } from "../../system/git.ts";
import { type PlanRun, Stopped } from "../run.ts";
import { gitWith, headOf, setEntries, short, stagedSince, withScratchIndex } from "./history.ts";

/** By path from the root: what the plan's end does to a file's text. */
export type Edits = Map<string, (text: string) => Promise<string>>;

/**
 * Commits the summary and `edits`. They are made anew to the committed text, so that nothing the
 * person has changed or staged goes along, even in the same file.
 */
export async function commitMetadata(run: PlanRun, edits: Edits): Promise<void> {
  const { project: { root }, plan, person, signal } = run;
  const summary = relative(root, plan.summaryPath);
  if (await tryGit(root, ["check-ignore", "--no-index", "--", summary]) !== undefined) {
    return person.tell("  Git ignores the planning files, so they were not committed.");
  }
  const head = await headOf(root);
  const staged = await stagedSince(root, head);
  const summaryBlob = (await git(root, ["hash-object", "-w", "--", summary])).trim();
  const entries = [[summary, `100644 ${summaryBlob}`]];
  const restaged: string[][] = [];
  for (const [path, edit] of edits) {
    const [mode, , blob] = (await git(root, ["ls-tree", head, "--", `:(literal)${path}`])).split(
      /\s/,
    );
    if (!mode.startsWith("100")) {
      person.tell(`  ${path} is not a file in git, so it was not committed.`);
      continue;
    }
    entries.push([path, await edited(root, `${mode} ${blob}`, edit)]);
    if (staged.has(path)) restaged.push([path, await edited(root, staged.get(path)![1], edit)]);
  }

  await withScratchIndex(root, head, async (env) => {
    await setEntries(root, entries, env);
    if (!(await stagedSince(root, head, env)).size) return;
    const subject = `docs(${plan.id}): complete SDD execution`;
    await gitWith(root, ["commit", "-q", "-m", subject], { env, signal }).catch((error) => {
      signal.throwIfAborted();
      if (!(error instanceof GitError)) throw error;
      throw new Stopped(`${error.message}\nThe planning files are not committed. Run this again.`);
    });
  });
  // The real index still has the old text, which would show as a staged change back.
  const committed = await headOf(root);
  const behind = await stagedSince(root, committed);
  const caughtUp = entries.flatMap(([path]) =>
    behind.has(path) ? [[path, behind.get(path)![0]]] : []
  );
  await setEntries(root, [...caughtUp, ...restaged]);
  person.tell(`  The planning files are committed as ${short(committed)}.`);
}

async function edited(
  root: string,
  entry: string,
  edit: (text: string) => Promise<string>,
): Promise<string> {
  const [mode, blob] = entry.split(" ");
  if (!mode.startsWith("100")) return entry;
  const input = await edit(exactText(await gitBytes(root, ["cat-file", "blob", blob])));
  return `${mode} ${(await gitWith(root, ["hash-object", "-w", "--stdin"], { input })).trim()}`;
}
