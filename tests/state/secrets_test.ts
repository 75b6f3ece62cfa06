import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { checkedProject, nodeTests, ONLY_OLD, playTurn } from "../checks/_checked_project.ts";
import { badWordGate, GATE_FILE, gatedProject } from "../enforce/_support.ts";

const KEY = `${"ghp"}_${"a1B2c3".repeat(6)}`;
const holding = (box, text) => box.sh(`grep -rlF -- '${text}' ${box.state} || true`);

Deno.test("secrets from the environment and .env files reach neither the model nor the disk", async () => {
  const run =
    '. ./.env.local; echo "Error: $DEPLOY_TOKEN $DB_PASSWORD $TOKEN_TYPE $PG_PASS"; ! test -s notes.txt';
  await using box = await checkedProject(run, {
    ".gitignore": ".env*\n",
    ".env.local": "# Mine\nexport DB_PASSWORD='tr0ub4dor&3'\nTOKEN_TYPE=bearer\nPG_PASS=postgres\n",
  });
  const agent = box.session({ env: { DEPLOY_TOKEN: "q7Zr2Lk9Xw4" } });
  await agent.prompt();
  await agent.shell(`echo ${KEY} q7Zr2Lk9Xw4 'tr0ub4dor&3' ${"x".repeat(1950)} ${KEY}`);
  await agent.write("notes.txt", "broken");
  const { block } = await agent.stop();
  assertMatch(block, /Error: MASKED-\w+ MASKED-\w+ bearer postgres/);
  for (const secret of [KEY.slice(0, 8), "q7Zr2Lk9Xw4", "tr0ub4dor"]) {
    assertEquals(await holding(box, secret), "");
  }
});

Deno.test("an old failure that prints a secret is still known as old", async () => {
  const tests = nodeTests({ api: 'false, "401 for " + process.env.API_TOKEN' });
  await using box = await checkedProject("node --test", { "a.test.js": tests });
  for (let turn = 0; turn < 2; turn++) {
    const { block } = await playTurn(box, undefined, { env: { API_TOKEN: KEY } });
    assertStringIncludes(block, ONLY_OLD);
  }
  assertEquals(await holding(box, KEY), "");
});

Deno.test("a check with a secret in its command runs as the person wrote it", async () => {
  await using box = await checkedProject("DB_PASSWORD=tiger sh check.sh", {
    "check.sh": 'test "$DB_PASSWORD" = tiger',
  });
  assertEquals((await playTurn(box)).block, undefined);
  assertEquals(box.log().findLast(({ type }) => type === "stop").outcome, "passed");
});

Deno.test("a violation on a line with a key is masked, and known again", async () => {
  await using box = await gatedProject({
    [GATE_FILE]: badWordGate({ finding: { message: `Remove ${KEY}.` } }),
    "a.ts": `BAD ${KEY}\ntwo\n`,
  });
  const agent = box.session();
  await agent.prompt();
  assertEquals((await agent.edit("a.ts", "two", "2")).block, undefined);
  assertEquals((await agent.edit("a.ts", "\n2", "\nthree")).block, undefined);
  const { block } = await agent.edit("a.ts", "three", `new BAD ${KEY}`);
  assertMatch(block, /Remove MASKED-/);
  assert((await agent.stop()).block);
  assertEquals(await box.sh(`grep -rlF ${KEY} ${box.state}/sessions/*/violations || true`), "");
});
