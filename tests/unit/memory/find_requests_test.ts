// The cases are model-labelled.
import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { findRequests } from "../../../lib/memory/find_requests.ts";

const textsIn = (prompt) => findRequests(prompt).map(({ text }) => text);

const SAVED_WHOLE = [
  "Remember that we deploy on Fridays.",
  "remember that the API lives in services/api",
  "REMEMBER THAT STAGING IS SHARED",
  "Please remember that Node 18.19 is the oldest we support.",
  "Also, remember: migrations are never edited.",
  "Remember, the cache is per tenant.",
  "Remember we use pnpm",
  "I'd like you to remember that we use tabs",
  "You should remember that we use tabs",
  "Claude, always use tabs",
  "Remember this: the billing job runs at midnight",
  "Remember to always squash commits.",
  "Can you remember that I prefer tabs?",
  "I want you to remember that this service has no retries.",
  "Remember that fixtures, e.g. users.json, are generated.",
  "Remember that the error output goes here: /var/log/app",
  "Lembra que o banco de testes fica na porta 5433.",
  "lembre-se de que usamos pnpm",
  "Always use pnpm, never npm.",
  "always run `make lint` before a commit",
  'Always write "Fixed. Thanks!" in the changelog.',
  "Always pass --frozen-lockfile.",
  "Always embed the fonts.",
  "Always get approval before a release.",
  "Always remember that prices are in cents.",
  "Never push to main.",
  "Always call close();",
  "Don't forget that the queue is Redis.",
  "One more thing: remember that we use tabs, ok?",
  "Never ever edit generated files!",
  "Never log the password.",
  "Never install packages globally.",
  "From now on, always answer in Spanish.",
  "Please never use default exports",
  "Sempre use aspas simples.",
  "Nunca faça push na main.",
];

const SAVED_IN_PART = {
  "Fix the build. Never touch vendor/. Thanks!": ["Never touch vendor/."],
  "Fix the build, and remember that CI uses Node 20.": ["and remember that CI uses Node 20."],
  "Fix the bug and remember that we use pnpm": ["and remember that we use pnpm"],
  "fix this bug. remember that CI uses Node 20": ["remember that CI uses Node 20"],
  "Some rules:\r\n- Always use tabs\r\n- Never commit dist": [
    "Always use tabs",
    "Never commit dist",
  ],
  "\ufeffAlways use tabs.": ["Always use tabs."],
  "```\nNever run as root.\n```\nAlways quote paths.": ["Always quote paths."],
  "Here is the log:\nNever retry\n\nRemember that prod is read-only.": [
    "Remember that prod is read-only.",
  ],
  "Fix this: the build is red. Always use pnpm.": ["Always use pnpm."],
  "Never mind. Always use tabs.": ["Always use tabs."],
};

const NOT_SAVED = [
  "never mind",
  "Never mind, I fixed it.",
  "Never mind the tests for now",
  "Nevermind the linter",
  "Nevertheless, ship the feature.",
  "I always get this error",
  "Always get this error when I build",
  "It never works on Windows.",
  "Always fails on CI",
  "Always the same stack trace.",
  "Never seen this crash before.",
  "Never worked on my laptop",
  "Always getting a timeout here",
  "Never do that again.",
  "Always-on mode is broken",
  "Always use tabs?",
  "always",
  "always @(posedge clk) begin",
  "never = object()",
  "Never say never",
  "Do you remember that bug in the parser?",
  "do you remember that we use pnpm",
  "Remember that bug in the parser?",
  "Remember that time we dropped the database",
  "I remember that the parser was slow.",
  "I can't remember that flag's name",
  "Remember to update the changelog.",
  "Add a remember me checkbox",
  "Remember that.",
  "Você lembra que a gente usava yarn?",
  "Sempre que eu rodo o build dá erro",
  "Nunca vi esse erro.",
  "Sempre dá erro no build",
  'Change the banner to "Welcome. Never share your code."',
  "Set the title to 'Done. Always wear a helmet.'",
  '"Always use tabs" is a silly rule.',
  'The test sends "hi, remember that cats purr" to the bot',
  "Use this text “\nNever give up.\n”",
  "> Always use tabs.\nIs that right?",
  "Why?\n\n    always run(); \n\tNever call twice",
  "// Never call this twice.\n# Always close the socket.",
  "/*\n * Never call this twice.\n */",
  "```sh\nAlways use tabs.\nRemember that x is 1.\n```",
  "~~~\nAlways use tabs.",
  "<pasted_content id=1>\nRemember that cats purr.\n</pasted_content id=1>",
  "<system-reminder>Always use tools.</system-reminder>",
  "2026-01-02 10:00:01 WARN Pool is full. Always close connections.",
  "Jan  2 10:00:01 host app[1]: failed. Never retry this job.",
  "I looked and remember that the parser was slow",
  "[build] Done. Never edit dist by hand.",
  "why does it fail\nError: deadlock\n  at pool.js:3\nAlways release the lock before exit",
  "npm WARN deprecated glob@7\nRemember that glob 7 leaks.\nnpm ERR! code 1",
  "Summarise this README:\n\nRemember that builds are slow.\n\nNever run as root.",
  "The reviewer wrote: Looks good. Always add tests.",
  "The nightly build is flaky on the two runners that we have, and we\nalways restart it by hand.",
  `Is it clear\n${"A line of the manual.\n".repeat(20)}Always unplug it.\nThe end.`,
];

Deno.test("a request to remember is saved as the person wrote it", () => {
  assertEquals(SAVED_WHOLE.map(textsIn), SAVED_WHOLE.map((prompt) => [prompt]));
  assertEquals(Object.keys(SAVED_IN_PART).map(textsIn), Object.values(SAVED_IN_PART));
});

Deno.test("remarks, questions, quotations and pasted text are not saved", () => {
  assertEquals(NOT_SAVED.filter((prompt) => textsIn(prompt).length), []);
});

Deno.test("only a request that says so is global", () => {
  const marked = [
    "Remember globally that I prefer tabs.",
    "In all projects, never add emoji.",
    "Always sign commits, in every repo.",
    "Lembra que eu prefiro tabs em todos os projetos",
  ];
  const global = [...SAVED_WHOLE, ...marked].filter((prompt) => findRequests(prompt)[0].global);
  assertEquals(global, marked);
});

Deno.test("a code block hides any request, and what is saved was in the prompt", async () => {
  const piece = fc.oneof(fc.constantFrom(...SAVED_WHOLE), fc.string({ unit: "grapheme" }));
  const property = fc.property(fc.array(piece), (pieces) => {
    const prompt = pieces.join(" ").replace(/[`~]/g, "").replace(/\s+/g, " ");
    assertEquals(textsIn(`\`\`\`\n${prompt}\n\`\`\``), []);
    for (const text of textsIn(prompt)) assert(prompt.includes(text), text);
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});
