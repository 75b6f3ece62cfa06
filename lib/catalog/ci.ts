// What a project's CI runs on a pull request, as GitHub's, GitLab's and pre-commit's files say.
import { Folder } from "../system/folder.ts";
import {
  type Fields,
  fieldsOf,
  isFields,
  listOf,
  lookUp,
  textOf,
  textsOf,
} from "../text/fields.ts";
import { shellQuote } from "../text/shell_quote.ts";
import { loadYaml, parseYaml } from "../text/yaml.ts";

/** One step of a job. */
export interface CiStep {
  file: string;
  job: string;
  /** Shell text. */
  run: string;
  /** Where it runs, from the root. */
  folder: string;
  /** The variables that the step itself sets. */
  env: Record<string, string>;
  /** Why it cannot be run here. Like an `Effect`, it reads as the end of "it …". */
  obstacle?: string;
  /** The same, for what the job provides to its tests and builds. A linter can do without. */
  jobObstacle?: string;
}

const WORKFLOWS = ".github/workflows";
const GITLAB = ".gitlab-ci.yml";
const PRE_COMMIT = ".pre-commit-config.yaml";
const MAX_ROWS = 12;

const MAY_FAIL = "may fail in CI";
const NOT_ALWAYS = "does not run on every pull request";
/** A secret that is there for more than uploading a report or reaching a cache. */
const SECRET = /\bsecrets\.(?!GITHUB_TOKEN|CODECOV|COVERALLS|TURBO|NX_)/;
const LOCAL_SERVER = /localhost|127\.0\.0\.1/;
/** A condition that a usual pull request on Linux does not meet. */
const RARE_CONDITION =
  /(?<!! ?)\b(contains|startsWith)\((?!.*(ubuntu|linux))|== *'(push|schedule|workflow_dispatch|release|refs\/|windows|mac|nightly)|^\W*failure\(\)|\.merged\b/i;

/** The actions and the pre-commit hooks that are one command. */
const COMMANDS: Record<string, string> = {
  "astral-sh/ruff-action": "ruff check",
  "chartboost/ruff-action": "ruff check",
  "golangci/golangci-lint-action": "golangci-lint run",
  "psf/black": "black --check .",
  "black": "black --check .",
  "ruff": "ruff check .",
  "ruff-check": "ruff check .",
  "ruff-format": "ruff format --check .",
  "biome-check": "biome check .",
  "biome-ci": "biome ci .",
};

/** Matches the options that only suit CI's own logs and its earlier steps. */
export const CI_ONLY_OPTIONS = {
  alone: /^(-v+|--verbose|--no-restore|--no-build|--colou?rs?(=.*)?|--show-source)$/,
  valued:
    /^(--(output-format|out-format|error-format|format|reporter|output-file|junit-xml|report)|-f)(=|$)/,
};

export async function ciSteps(root: Folder): Promise<CiStep[]> {
  const folder = root.at(WORKFLOWS);
  const files = root.has(WORKFLOWS)
    ? folder.namesLike(/\.ya?ml$/).map((name) => folder.pathOf(name))
    : [];
  const likely = files.filter((file) =>
    /pull_request\b|\bpush\b/.test(root.read(file).split(/^jobs:/m)[0])
  );
  const hasHooks = root.has(PRE_COMMIT) &&
    (/^ci:/m.test(root.read(PRE_COMMIT)) ||
      likely.some((file) => /\bpre-?commit[ /]|\bprek\b/.test(root.read(file))));
  if (!likely.length && !hasHooks && !root.has(GITLAB)) return [];
  await loadYaml();
  const triggered = likely.filter((file) => runsOnPullRequests(root.read(file)));
  const called = triggered.flatMap((file) =>
    root.read(file).match(/(?<=uses: *["']?\.\/)\S+\.ya?ml/g) ?? []
  );
  return [
    ...[...new Set([...triggered, ...called])].flatMap((file) => workflowSteps(file, root)),
    ...root.has(GITLAB) ? gitlabSteps(root.read(GITLAB)) : [],
    ...hasHooks ? hookSteps(parseYaml(root.read(PRE_COMMIT))) : [],
  ];
}

/** A push to any branch is also one to a pull request's. Only the head of the file is parsed. */
function runsOnPullRequests(text: string): boolean {
  const { on } = parseYaml(text.replace(/^jobs:.*\n(?:[ \t#].*\n?|\n)*/m, ""));
  const events = isFields(on) ? Object.keys(on) : textsOf(on);
  const { branches, tags } = fieldsOf(fieldsOf(on).push);
  const isAnyPush = textsOf(branches).some((glob) => /^\*+$/.test(glob)) || !branches && !tags;
  return events.includes("pull_request") || events.includes("push") && isAnyPush;
}

function workflowSteps(file: string, root: Folder): CiStep[] {
  const workflow = parseYaml(root.read(file));
  return Object.entries(fieldsOf(workflow.jobs)).flatMap(([name, job]) => {
    const rows = rowsOf(fieldsOf(fieldsOf(fieldsOf(job).strategy).matrix));
    const steps = rows.flatMap((row) => jobSteps(workflow, fieldsOf(job), row, root));
    const distinct = new Map(steps.map((step) => [JSON.stringify(step), step]));
    return [...distinct.values()].map((step) => ({ ...step, file, job: name }));
  });
}

function jobSteps(workflow: Fields, job: Fields, matrix: Record<string, string>, root: Folder) {
  const steps = listOf(job.steps).map(fieldsOf).flatMap((step) => withinAction(step, root));
  const shared = { ...variablesOf(workflow.env), ...variablesOf(job.env) };
  const defaults = {
    ...fieldsOf(fieldsOf(workflow.defaults).run),
    ...fieldsOf(fieldsOf(job.defaults).run),
  };
  const isNightly = steps.some((step) =>
    /nightly$/.test(`${step.uses}`) ||
    /^nightly/.test(filledIn(`${fieldsOf(step.with).toolchain}`, { matrix }))
  );
  return steps.flatMap((step) => {
    const env = variablesOf(step.env);
    const inputs = fieldsOf(step.with);
    const filled = (text: string) =>
      filledIn(text, { env: { ...shared, ...env }, matrix, inputs: variablesOf(step.inputs) });
    const command = textOf(step.run) ?? commandOfAction(`${step.uses}`.split("@")[0], inputs);
    if (!command) return [];
    const run = filled(command);
    const folder = filled(
      textOf(...[step, inputs, defaults].map((each) => each["working-directory"])) ?? ".",
    );
    const obstacle = firstThatHolds({
      "needs a secret": SECRET.test(run + Object.values(env)),
      [NOT_ALWAYS]: [job, step].some((each) => RARE_CONDITION.test(`${each.if}`)),
      [MAY_FAIL]: [job, step].some((each) => each["continue-on-error"] === true),
      "is for another system or toolchain": isNightly || /^windows/.test(`${job["runs-on"]}`) ||
        !/^(ba)?sh/.test(textOf(step.shell, defaults.shell) ?? "sh"),
      "takes values from CI": (run + folder).includes("${{"),
    });
    const jobObstacle = firstThatHolds({
      "needs a service": job.services || LOCAL_SERVER.test(JSON.stringify([shared, env])),
      "needs a secret": SECRET.test(Object.values(shared).join()),
    });
    return { run, folder, env, obstacle, jobObstacle };
  });
}

/** The steps of one of the project's own composite actions, or else the step itself. */
function withinAction(step: Fields, root: Folder): Fields[] {
  const folder = textOf(step.uses)?.match(/^\.\/(?!.*\.\.)(.*)/)?.[1];
  if (folder === undefined) return [step];
  const place = root.at(folder);
  const action = parseYaml(place.read("action.yml") || place.read("action.yaml"));
  const defaults = Object.entries(fieldsOf(action.inputs))
    .map(([name, input]) => [name, fieldsOf(input).default]);
  const inputs = { ...Object.fromEntries(defaults), ...fieldsOf(step.with) };
  return listOf(fieldsOf(action.runs).steps).map(fieldsOf).map((inner) => ({
    // A job's default folder does not hold within an action.
    "working-directory": inner.run === undefined ? undefined : ".",
    "continue-on-error": step["continue-on-error"],
    ...inner,
    if: RARE_CONDITION.test(`${step.if}`) ? step.if : inner.if,
    env: { ...fieldsOf(step.env), ...fieldsOf(inner.env) },
    inputs,
  }));
}

/** Rows of a matrix among which each of its plain values occurs. A large one is left unknown. */
function rowsOf({ include, exclude: _, ...axes }: Fields): Record<string, string>[] {
  const lists = Object.entries(axes).map(([name, values]) => [name, listOf(values)] as const);
  const length = Math.max(0, ...lists.map(([, values]) => values.length));
  const rows = [
    ...Array.from(
      { length },
      (_, at) => lists.map(([name, values]) => [name, values[at] ?? values[0]]),
    ),
    ...length ? [] : listOf(include).map((row) => Object.entries(fieldsOf(row))),
  ].map((row) => row.filter(([, value]) => value !== undefined && !isFields(value)));
  return rows.length && rows.length <= MAX_ROWS
    ? rows.map((row) => variablesOf(Object.fromEntries(row)))
    : [{}];
}

/** Puts in the values of `${{ env.A }}`, `${{ matrix.a }}`, inputs and `$A`, where the workflow has them. */
function filledIn(text: string, contexts: Record<string, Record<string, string>>): string {
  return text.replace(
    /\$\{\{ *(env|matrix|inputs)\.([\w-]+) *\}\}|\$\{([A-Z_]+)\}|\$([A-Z_]+)\b/g,
    (use, context = "env", ...names) =>
      lookUp(contexts[context] ?? {}, textOf(...names.slice(0, 3))!) ?? use,
  );
}

function commandOfAction(action: string, { command, args = "" }: Fields): string | undefined {
  if (action === "actions-rs/cargo") return `cargo ${command} ${args}`;
  if (action.endsWith("/ruff-action") && args) return `ruff ${args}`;
  return action.includes("/") ? lookUp(COMMANDS, action) : undefined;
}

function gitlabSteps(text: string): CiStep[] {
  // The parser refuses GitLab's own tag.
  const jobs = parseYaml(text.replaceAll(/!reference +\[[^\]]*\]/g, "[]"));
  return Object.entries(jobs).filter(([name]) => !name.startsWith(".")).flatMap(([name, value]) => {
    const bases = textsOf(fieldsOf(value).extends).map((base) => jobs[base]);
    const job: Fields = Object.assign(
      { services: jobs.services },
      ...[jobs.default, ...bases, value].map(fieldsOf),
    );
    const lines = (script: unknown) => textsOf([script].flat(3));
    const when = JSON.stringify(job.rules ?? job.only ?? "branches");
    const run = [
      ...lines(job.before_script).filter((line) => /^cd /.test(line)),
      ...lines(job.script),
    ].join("\n");
    const obstacle = firstThatHolds({
      "deploys or uses a cloud account": job.environment,
      [NOT_ALWAYS]: job.when === "manual" ||
        !/merge_request|branches|changes|on_success|always/i.test(when),
      [MAY_FAIL]: job.allow_failure === true,
    });
    const jobObstacle = firstThatHolds({
      "needs a service": job.services,
      "needs a secret": job.secrets,
    });
    return job.script
      ? { file: GITLAB, job: name, run, folder: ".", env: {}, obstacle, jobObstacle }
      : [];
  });
}

function hookSteps({ repos, files, exclude }: Fields): CiStep[] {
  const hooks = listOf(repos).flatMap((repo) => listOf(fieldsOf(repo).hooks)).map(fieldsOf);
  return hooks.flatMap((hook) => {
    const args = textsOf(hook.args);
    const entry = hook.pass_filenames === false && textOf(hook.entry);
    const run = entry ? [entry, ...args.map(shellQuote)].join(" ") : lookUp(COMMANDS, `${hook.id}`);
    const obstacle = firstThatHolds({
      [NOT_ALWAYS]: hook.stages && !/commit/.test(`${hook.stages}`),
      "has its own choice of files or options": !entry &&
        (files || exclude || hook.files || hook.exclude ||
          args.some((word) => !/^--.*(fix|verbose)/.test(word))),
    });
    return run ? { file: PRE_COMMIT, job: `${hook.id}`, run, folder: ".", env: {}, obstacle } : [];
  });
}

function variablesOf(env: unknown): Record<string, string> {
  return Object.fromEntries(
    Object.entries(fieldsOf(env)).map(([name, value]) => [name, `${value ?? ""}`]),
  );
}

function firstThatHolds(reasons: Record<string, unknown>): string | undefined {
  return Object.keys(reasons).find((reason) => reasons[reason]);
}
