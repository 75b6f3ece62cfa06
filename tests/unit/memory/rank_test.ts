// The cases are model-labelled.
import { assertEquals } from "@std/assert";
import { rank } from "../../../lib/memory/_rank.ts";
import { termsOf } from "../../../lib/memory/_terms.ts";

const MEMORIES = {
  pnpm: "Always use pnpm to install dependencies.",
  deploy: "Remember that deployments go through the release pipeline.",
  migrations: "Never edit a migration that was merged.",
  money: "Remember that prices are stored in cents.",
  commits: "Always write commit messages in the imperative.",
  functions: "Never write a function with more than three parameters in this code.",
  banco: "Lembra que a conexão do banco usa a porta 5433.",
  chinese: "数据库迁移必须先备份",
};

const RELEVANT = {
  "Install lodash": ["pnpm"],
  "add a dependency on zod": ["pnpm"],
  "How do I deploy?": ["deploy"],
  "migrate the users table": ["migrations"],
  "Show the PRICE on the card": ["money"],
  "I'm done, start committing": ["commits"],
  "qual a conexao de teste?": ["banco"],
  "怎么做数据库迁移": ["chinese"],
  "What is the capital of France?": [],
  "Fix the code in this file": [],
  "write a haiku about autumn": [],
  "always remember that": [],
  "yes, go ahead": [],
  "constructor __proto__ (.*": [],
  [
    "The sidebar flickers whenever the window is resized quickly on Safari, mostly when the " +
    "avatar menu overlaps the banner and the toast message fades. Investigate layout thrashing, " +
    "animation frames and observers."
  ]: [],
};

Deno.test("a prompt finds the memories on its subject, and no others", () => {
  const memories = Object.entries(MEMORIES).map(([id, text]) => ({ id, text }));
  const found = Object.keys(RELEVANT)
    .map((prompt) => [prompt, rank(memories, termsOf(prompt), true).map(({ id }) => id)]);
  assertEquals(Object.fromEntries(found), RELEVANT);
});
