/** An entry is a glob if it looks like one or a folder, else a suffix. None match everything. */
export async function matching(files: string[], appliesTo: string[] = []): Promise<string[]> {
  const entries = [appliesTo].flat();
  const test = async (entry: string) => {
    if (!/[*?[{]|\/$/.test(entry)) return (file: string) => file.endsWith(entry);
    return (await import("../../text/matches_any.ts")).matchesAny([entry]);
  };
  const wanted = await Promise.all(entries.filter((entry) => entry[0] !== "!").map(test));
  const unwanted = await Promise.all(
    entries.filter((entry) => entry[0] === "!").map((entry) => test(entry.slice(1))),
  );
  return files.filter((file) =>
    (!wanted.length || wanted.some((fits) => fits(file))) && !unwanted.some((fits) => fits(file))
  );
}
