import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { sandbox } from "../support/sandbox.ts";

async function project(files = {}) {
  const box = await sandbox({ ".gitignore": ".env\n", "a.txt": "one\n" });
  box.write(files);
  const agent = box.session();
  await agent.prompt();
  return [box, agent, (...args) => box.gate(["restore", ...args])];
}

Deno.test("bytes, modes and links come back, and what they overwrite is saved", async () => {
  const [made, agent, restore] = await project();
  await using box = made;
  await agent.shell(
    String.raw`mkdir d; printf '\357\273\277\377\0\r\n' > 'd/odd "name'; chmod 600 d/odd*
    echo run > d/run; chmod 755 d/run; ln -s ../a.txt d/link; : > d/empty; echo two > a.txt`,
  );
  const state = () => box.sh("cksum a.txt d/*; ls -l d | cut -c1-10; readlink d/link");
  const before = await state();
  await agent.shell("git checkout -q . && git clean -qfd");
  box.write({ "a.txt": "three\n" });

  const { stdout: preview } = await restore("last", "--dry-run");
  assertMatch(preview, /Would overwrite a\.txt\n[^]*\n-three\n\+two\n/);
  assertEquals(box.read("a.txt"), "three\n");
  const { code, stdout } = await restore("last");
  assertEquals([code, await state()], [0, before]);
  assertStringIncludes((await restore("last")).stdout, "already as they were");
  await restore(stdout.match(/gate restore (\w+)/)[1]);
  assertEquals(box.read("a.txt"), "three\n");
});

Deno.test("the list gives time and cause, and a path picks from a save", async () => {
  const [made, agent, restore] = await project({
    "src/x.md": "x\n",
    "y.md": "y\n",
    ".env": "A=1\n",
  });
  await using box = made;
  await agent.prompt();
  await agent.write("src/x.md", "changed\n");
  await agent.write("y.md", "changed\n");
  await agent.shell("PASSWORD=tiger cp a.txt .env");
  const lines = (await restore()).stdout.split("\n");
  assertMatch(lines[0], /^\w{7} +\d{4}-\d\d-\d\d [\d:]+ +at a prompt +src\/x\.md, y\.md$/);
  assertMatch(lines[1], /before PASSWORD=MASKED-\w+ cp a\.txt \.env +\.env$/);

  await box.gate(["restore", lines[0].slice(0, 7), "."], { cwd: "src" });
  assertEquals([box.read("src/x.md"), box.read("y.md")], ["x\n", "changed\n"]);
  await restore("last");
  await restore("last", "y.md");
  assertEquals([box.read(".env"), box.read("y.md")], ["A=1\n", "y\n"]);
  assertStringIncludes((await restore("nothing")).stderr, "no save has that id");
  assertStringIncludes(
    (await restore(lines[0].slice(0, 7), "a.txt")).stderr,
    "Cannot restore a.txt",
  );
});

Deno.test("a branch and a stash come back even after git has pruned them", async () => {
  const [made, agent, restore] = await project();
  await using box = made;
  await agent.shell(
    "git switch -qc try; echo two > a.txt; git commit -qam try; git switch -q main; echo 3 > b; git stash -qu",
  );
  const refs = () => box.sh("git rev-parse try stash; git show try:a.txt stash^3:b");
  const before = await refs();
  assertEquals(await agent.shell("git branch -D try; git stash drop"), {});
  await box.sh("git reflog expire --expire=now --all; git gc -q --prune=now");
  assertEquals((await restore("last")).code, 0);
  assertEquals(await refs(), before);
});

Deno.test("a damaged copy, or a folder or link in the way, costs nothing else", async () => {
  const [made, agent, restore] = await project();
  await using box = made;
  await agent.shell("mkdir d; for f in damaged folder link d/inner good; do echo $f > $f; done");
  await agent.shell("git clean -qfd");
  await box.sh(`echo x >> $(grep -lx damaged ${box.state}/copies/*)
    mkdir folder ../outside; ln -s a.txt link; ln -s ../outside d`);
  const { code, stderr } = await restore("last");
  assertEquals([code, stderr.trim().split("\n").length], [1, 3]);
  assertEquals(["good", "link", "a.txt"].map((name) => box.read(name)), [
    "good\n",
    "link\n",
    "one\n",
  ]);
  assert(!box.read("damaged") && !box.read("../outside/inner"));
});
