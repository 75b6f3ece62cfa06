import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { guardedProject } from "./guarded_project.ts";

const PROTECTED = /^refs\/heads\/(main|master|develop|trunk)$/;
const RUNS = 120;

const sometimes = (...values) => fc.constantFrom(...values.map(() => ""), ...values);
const branch = fc.constantFrom(
  "main",
  "develop",
  "trunk",
  "feature/x",
  "feature/main-menu",
  "work",
);
const target = fc.oneof(
  branch,
  fc.constantFrom("master", "new", "refs/heads/main", "heads/develop"),
);
const refspec = fc.oneof(
  branch,
  fc.constantFrom("HEAD", "@", "v2", "tag v2", "+work", ":", '"$(git branch --show-current)"'),
  fc.constantFrom("'refs/heads/*'", "'refs/heads/feature/*'", "'refs/heads/*:refs/heads/old/*'"),
  fc.tuple(fc.constantFrom("HEAD", "work", "+HEAD", ""), target).map((sides) => sides.join(":")),
);
const push = fc.record({
  on: branch,
  config: sometimes(
    ...["current", "upstream", "matching", "nothing"].map((mode) => `push.default ${mode}`),
    "remote.origin.push HEAD:refs/heads/develop",
    "remote.origin.push 'refs/heads/*:refs/heads/mine/*'",
  ),
  before: sometimes(
    "git checkout -q main &&",
    "git switch -q feature/x;",
    "git switch -qc fresh &&",
    "git checkout -qb fresh origin/develop && git commit -q --allow-empty -m more &&",
    "git checkout -q --detach &&",
    "git branch -M master &&",
    "cd src &&",
  ),
  flag: sometimes(..."-u -f -uf --force-with-lease -n --all --mirror --tags -d --prune".split(" ")),
  refspecs: fc.array(refspec, { maxLength: 2 }),
  namesRemote: fc.boolean(),
});

Deno.test("of pushes that git carries out, exactly the protected and forced ones are denied", async () => {
  await using box = await guardedProject();
  // Each branch gets a commit that the remote lacks, so every update moves a ref.
  await box.sh(`
    git push -q origin main:trunk && git remote set-head origin trunk
    git branch -q trunk origin/trunk && git branch -q work origin/main
    for branch in $(git branch --format='%(refname:short)'); do
      git checkout -q "$branch" && git commit -q --allow-empty -m "On $branch"
    done
    git tag v2
    rm -r .git/hooks ../origin.git/hooks && mkdir ../start && cp -R .git ../origin.git ../start`);
  const remoteRefs = "git -C ../origin.git for-each-ref --format='%(refname) %(objectname)'";
  const before = (await box.sh(remoteRefs)).split("\n");

  const seen = { denied: 0, passed: 0, moot: 0 };
  const wrong = [];
  for (const sample of await fc.sample(push, { seed: 11, numRuns: RUNS })) {
    const { on, config, flag, refspecs, namesRemote } = sample;
    const remote = namesRemote || refspecs.length ? "origin" : "";
    const command = [sample.before, "git push", flag, remote, ...refspecs].join(" ");
    await box.sh(`rm -rf .git ../origin.git; cp -R ../start/.git .; cp -R ../start/origin.git ..
      git symbolic-ref HEAD refs/heads/${on}; ${config && `git config ${config}`}`);
    const denied = !!(await box.session().before("Bash", { command })).deny;
    const { code } = await box.run(["bash", "-c", command]);
    const after = (await box.sh(remoteRefs)).split("\n");

    const moved = new Set(before).symmetricDifference(new Set(after));
    const forces = /f$|mirror/.test(flag) || refspecs.some((spec) => spec[0] === "+");
    const unsafe = [...moved].some((line) => forces || PROTECTED.test(line.split(" ")[0]));
    // A push that git refuses, or that has nothing to send, does no harm whatever the guard says.
    const isMoot = !unsafe && (code !== 0 || !moved.size && flag !== "-n");
    if (isMoot) seen.moot++;
    else if (denied !== unsafe) wrong.push({ on, config, command, denied, moved: [...moved] });
    else seen[denied ? "denied" : "passed"]++;
  }
  assertEquals(wrong, []);
  assert(Math.min(seen.denied, seen.passed) > RUNS / 6, JSON.stringify(seen));
});
