import { assert, assertEquals, assertMatch, assertStringIncludes } from "@std/assert";
import { parse } from "@std/yaml";
import {
  commits,
  PASS,
  PHASE,
  planningFiles,
  play,
  project,
  subjects,
  SUMMARY,
} from "../sdd/_phases.ts";
import { startCodexModel } from "../support/clients/codex.ts";
import { startCopilotModel } from "../support/clients/copilot.ts";
import { startGeminiModel } from "../support/clients/gemini.ts";
import { sandbox } from "../support/sandbox.ts";
import { testWith } from "../support/tools.ts";

const slugify = (body) =>
  `export function slugify(title: string, options: { max?: number } = {}) {
  const slug = title.toLowerCase().replace(/[^a-z0-9]+/g, "-").replace(/^-|-$/g, "");
  ${body}
}
`;
const TEST = `import { slugify } from "./slugify.ts";
Deno.test("slug", () => {
  if (slugify("Hello, World!") !== "hello-world") throw new Error("wrong slug");
});
`;
/** By task: what it writes, a mark in that, and words that only its own text has. */
const WORK = {
  "01-01 1": {
    files: {
      "src/slugify.ts": slugify("return options && slug; // DIFF-1"),
      "src/slugify.test.ts": TEST,
    },
    words: "drop hyphens at both ends",
  },
  "01-01 2": {
    files: { "src/slugify.ts": slugify("return slug.slice(0, options.max); // DIFF-2") },
    words: "Keep whole words",
  },
  "01-02 1": {
    files: {
      "src/cli.ts":
        'import { slugify } from "./slugify.ts";\nconsole.log(slugify(Deno.args.join(" "))); // DIFF-3\n',
    },
    words: "Join the arguments with spaces",
  },
  "01-02 3": {
    files: { "README.md": "usage: slugger <title> DIFF-4\n" },
    words: "Write a short README",
  },
};

testWith(
  ["claude"],
  "the sample phase runs to its end, each task in a context of its own",
  async () => {
    const extras = { "CLAUDE.md": "CONVENTION-TEXT\n", ".skills/naming/SKILL.md": "Name well.\n" };
    await using box = await sandbox({ ...planningFiles(), ...extras }, {
      tools: ["claude", "deno"],
    });
    await box.gate(["install", "--agent", "claude"]);
    await using run = play(box, {
      executor({ plan, task }) {
        const { files } = WORK[`${plan} ${task}`];
        return [
          ...Object.entries(files).flatMap(([name, content]) => [
            ...box.read(name) ? [`rm ${name}`] : [],
            { tool: "Write", input: { file_path: box.path(name), content } },
          ]),
          `git add ${Object.keys(files).join(" ")} && git commit -qm 'feat(${plan}): task ${task}'`,
          { text: `CONVERSATION ${plan} ${task}` },
        ];
      },
      code: () => ({ ...PASS, advisories: ["REVIEW-REMARK"] }),
    });

    const first = await run.sdd();
    assertEquals(first.code, 1, first.output);
    assertStringIncludes(first.output, "Would a newcomer know what to type?");
    assertStringIncludes(box.read(".planning/STATE.md"), "Plan: 2 of 2 in current phase");
    assertStringIncludes(box.read(".planning/ROADMAP.md"), "| 1. Slug Core | 1/2 | In Progress |");
    const second = await run.answer("approved");
    assertEquals(second.code, 0, second.output);
    assertMatch(second.output, /Executor: \d.* s, 450 tokens in, 21 out/);
    assertStringIncludes(second.output, "the milestone can then be completed");
    assert(!second.output.includes("not registered"));

    assertEquals(await subjects(box), [
      "feat(01-01): task 1",
      "feat(01-01): task 2",
      "docs(01-01): complete SDD execution",
      "feat(01-02): task 1",
      "feat(01-02): task 3",
      "docs(01-02): complete SDD execution",
    ]);
    assertEquals(await box.sh("git status --porcelain"), "");
    assertEquals((await box.sh("git show --name-only --format=")).split("\n"), [
      ".planning/REQUIREMENTS.md",
      ".planning/ROADMAP.md",
      ".planning/STATE.md",
      `${PHASE}/01-02-SUMMARY.md`,
    ]);
    const summary = box.read(SUMMARY);
    const fields = parse(summary.split("---\n")[1]);
    assertEquals(fields["key-files"].created, ["src/slugify.test.ts", "src/slugify.ts"]);
    assertEquals(fields["requirements-completed"], ["SLUG-01", "SLUG-02"]);
    const commit = await box.sh("git rev-parse --short=7 HEAD~4");
    assertStringIncludes(summary, `| 2 | Limit the length | PASS | ${commit} | 0 |`);
    assertStringIncludes(summary, "## Self-Check: PASSED");
    assertStringIncludes(box.read(".planning/STATE.md"), "Progress: [██████████] 100%");
    assertStringIncludes(box.read(".planning/ROADMAP.md"), "- [x] **Phase 1: Slug Core**");
    assert(!/\[ \]|\| Pending/.test(box.read(".planning/REQUIREMENTS.md")));

    assertEquals(
      run.order(),
      [1, 2, 1, 3].flatMap((n) => [`executor ${n}`, `spec ${n}`, `code ${n}`]),
    );
    const executors = run.agents.filter(({ role }) => role === "executor");
    executors.forEach(({ plan, task, requests }, index) => {
      const seen = requests.map(({ all }) => all).join();
      Object.entries(WORK).forEach(([id, { words }], other) => {
        assertEquals(
          seen.includes(words),
          id === `${plan} ${task}`,
          `${plan} ${task} and ${words}`,
        );
        assertEquals(seen.includes(`DIFF-${other + 1}`), other === index);
      });
      assert(!/CONVERSATION|REVIEW-REMARK|newcomer/.test(seen));
      assertStringIncludes(seen, "CONVENTION-TEXT");
      assertStringIncludes(seen, ".skills/naming/SKILL.md");
      assertStringIncludes(requests[0].model, "sonnet");
    });
    assertStringIncludes(executors[1].prompt, await box.sh("git rev-parse --short=7 HEAD~5"));
    assertStringIncludes(run.agents[4].prompt, "deno test src/slugify.test.ts` passed");
    for (const { requests } of run.agents.filter((agent) => !executors.includes(agent))) {
      const tools = requests[0].tools.filter((name) => !name.includes("Placeholder"));
      assertEquals(tools.sort(), ["Glob", "Grep", "Read", "StructuredOutput"]);
    }
  },
);

testWith(["claude"], "guards stay on in a run, and the stop gate is off", async () => {
  const config = { checks: { test: 'echo ran >> "$HOME/../runs"' } };
  await using box = await project(undefined, { ".gate/config.jsonc": config });
  await box.sh("git clone -q --bare . ../remote && git remote add origin ../remote");
  await box.gate(["install", "--agent", "claude"]);
  let ranBeforeExit;
  await using run = play(box, {
    executor: () => [commits("t1.txt"), "git push origin main"],
    spec: () => void (ranBeforeExit = box.log().filter((e) => e.type === "stop").length),
  });
  const { code, output } = await run.sdd();
  assertEquals(code, 0, output);
  assertEquals(await box.sh("git -C ../remote ls-tree main t1.txt"), "");
  assertStringIncludes(output, "Bash(git push origin main): a rule or a hook denies it");
  assertEquals([ranBeforeExit, box.read("../runs")], [0, "ran\n"]);
});

const inText = (verdict) => ({
  text: `I read it.\n\`\`\`json\n${JSON.stringify(verdict)}\n\`\`\``,
});
const COMMIT = "git add t1.txt && git commit -q -m 'feat(01-01): write t1'";
const CLIENTS = {
  claude: {
    write: (file_path) => ({ tool: "Write", input: { file_path, content: 'import "@/x"; @y\n' } }),
  },
  codex: {
    start: startCodexModel,
    shell: (cmd) => ({ tool: "exec_command", input: { cmd } }),
    write: (path) => (
      { tool: "apply_patch", input: `*** Begin Patch\n*** Add File: ${path}\n+x\n*** End Patch` }
    ),
  },
  gemini: {
    start: startGeminiModel,
    settings: (box) => ({
      "../home/.gemini/settings.json": {
        ...JSON.parse(box.read("../home/.gemini/settings.json")),
        tools: { allowed: ["write_file", "run_shell_command(touch)"] },
      },
    }),
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    write: (file_path) => ({
      tool: "write_file",
      input: { file_path, content: 'import "@/x"; @y\n' },
    }),
  },
  copilot: {
    start: startCopilotModel,
    shell: (command) => ({ tool: "bash", input: { command, description: "Run it" } }),
    write: (path) => ({ tool: "create", input: { path, file_text: "x\n" } }),
  },
};

for (const [name, client] of Object.entries(CLIENTS)) {
  testWith([name], `${name} edits only once that is allowed, and never as a reviewer`, async () => {
    await using box = await project(undefined, {}, name);
    await using run = play(box, {
      executor: () => [client.write(box.path("t1.txt")), COMMIT],
      spec: () => [client.write(box.path("written.txt")), "touch touched.txt", PASS],
    }, client.start && { ...client, verdict: inText });

    const refused = await run.sdd(["--agent", name]);
    assertEquals(refused.code, 1, refused.output);
    assertMatch(refused.output, /lacked permission for .*t1\.txt.*add --allow edit/);
    assertStringIncludes(refused.output, `Run gate install --agent ${name}`);
    assertEquals(await subjects(box), []);

    // What the person's settings allow is not for reviewers either.
    box.write(client.settings?.(box) ?? {});
    const { code, output } = await run.sdd(["--agent", name, "--allow", "edit"]);
    assertEquals(code, 0, output);
    assertEquals(run.order(), ["executor 1", "executor 1", "spec 1", "code 1"]);
    assertMatch(output, /Code review: .* s, [1-9]\d* tokens? in, [1-9]\d* out/);
    assertEquals(await subjects(box), [
      "feat(01-01): write t1",
      "docs(01-01): complete SDD execution",
    ]);
    assertEquals(await box.sh("git status --porcelain"), "");
  });
}
