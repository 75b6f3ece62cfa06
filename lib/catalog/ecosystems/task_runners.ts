// mise, Task, Rake and Poe: programs that run a project's named tasks, whatever its language.
import { type Fields, fieldsOf, listOf, lookUp, textOf, textsOf } from "../../text/fields.ts";
import { parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { parseToml } from "../../text/toml.ts";
import { loadYaml, parseYaml } from "../../text/yaml.ts";
import { matches, sections } from "../tools/_reading.ts";
import type { Body, Ecosystem, Tool } from "../types.ts";
import type { Recipe } from "./_recipes.ts";

interface Task extends Recipe {
  /** Where it runs, from the folder of its file. */
  folder?: string;
  env?: Fields;
}

interface Runner {
  name: string;
  manifests: RegExp;
  /** The first is the one that gate uses. */
  commands: string[];
  tasksIn(text: string): Map<string, Task>;
}

const MISE: Runner = {
  name: "mise",
  manifests: /^\.?mise\.toml$/,
  commands: ["mise run", "mise r"],
  tasksIn(text) {
    const { tasks, env } = parseToml(text);
    const names = Object.keys(fieldsOf(tasks));
    return new Map(names.map((name) => {
      const task = fieldsOf(tasks)[name];
      const { run = task, depends, depends_post, dir, env: own } = fieldsOf(task);
      const needs = [depends, depends_post].flat().flatMap((need) =>
        textsOf(fieldsOf(need).task ?? need)
      )
        .flatMap((need) =>
          need.endsWith("*")
            ? names.filter((n) => n !== name && n.startsWith(need.slice(0, -1)))
            : need
        );
      const lines = [run].flat().flatMap((line) => {
        const called = textsOf(fieldsOf(line).task ?? fieldsOf(line).tasks);
        return [...called.map((other) => `mise run ${other}`), ...textsOf(line)];
      });
      const variables = { ...fieldsOf(env), ...fieldsOf(own) };
      return [name, {
        needs,
        lines: lines.map((line) => filledIn(line)),
        folder: textOf(dir),
        env: variables,
      }];
    }));
  },
};

const TASKFILE: Runner = {
  name: "task",
  manifests: /^[Tt]askfile(\.dist)?\.ya?ml$/,
  commands: ["task"],
  tasksIn(text) {
    const { tasks, vars, env } = parseYaml(text);
    return new Map(
      Object.entries(fieldsOf(tasks)).map(([name, task]) => {
        const { cmd, cmds = cmd ?? task, deps, dir, vars: ownVars, env: own } = fieldsOf(task);
        const values = { CLI_ARGS: "", ...fieldsOf(vars), ...fieldsOf(ownVars) };
        const lines = [cmds].flat().flatMap((line) => {
          const { task: called, cmd, defer } = fieldsOf(line);
          return called ? `task ${called}` : textsOf(cmd ?? defer ?? line);
        });
        return [name, {
          needs: listOf(deps).flatMap((need) => textsOf(fieldsOf(need).task ?? need)),
          lines: lines.map((line) => filledIn(line, values)),
          folder: textOf(dir),
          env: { ...fieldsOf(env), ...fieldsOf(own) },
        }];
      }),
    );
  },
};

/** Its file is a Python package's own, so gate only follows the calls that others make of it. */
const POE: Runner = {
  name: "poe",
  manifests: /^pyproject\.toml$/,
  commands: ["poe"],
  tasksIn(text) {
    function linesOf(task: unknown, textIs = "cmd"): string[] {
      if (typeof task === "string") return linesOf({ [textIs]: task });
      const { cmd, shell, ref, sequence = task, default_item_type: items } = fieldsOf(task);
      if (Array.isArray(sequence)) {
        return sequence.flatMap((one) => linesOf(one, textOf(items, "ref")));
      }
      return [ref ? `poe ${ref}` : textOf(cmd, shell) ?? "${PYTHON_CALL}"];
    }
    const { tasks, env } = fieldsOf(fieldsOf(parseToml(text).tool).poe);
    return new Map(
      Object.entries(fieldsOf(tasks)).map(([name, task]) => {
        const { deps, cwd, env: own } = fieldsOf(task);
        return [name, {
          needs: textsOf(deps),
          lines: linesOf(task),
          folder: textOf(cwd),
          env: { ...fieldsOf(env), ...fieldsOf(own) },
        }];
      }),
    );
  },
};

/** The classes that define a task, each with the task's usual name and the program that it runs. */
const RAKE_CLASSES: Record<string, [name: string, program: string]> = {
  "Rake::TestTask": ["test", "minitest"],
  "Minitest::TestTask": ["test", "minitest"],
  "RSpec::Core::RakeTask": ["spec", "rspec"],
  "RuboCop::RakeTask": ["rubocop", "rubocop"],
};
/** As in `task :test => [:build]`, `task(test: :build)` and `Rake::TestTask.new(:unit)`. */
const RAKE_TASK =
  /^ *(?:task|([\w:]+Task)\.(?:new|create))\b[ (]*(?:[:"']?(?!do\b)(\w+(?::\w+)*)["']?(?: *=>|:)?(.*))?/;
const RAKE_SHELL = /\b(?:sh|system|exec)[ (]+(["'])(.*)\1/;

const RAKE: Runner = {
  name: "rake",
  manifests: /^Rakefile$/,
  commands: ["rake"],
  tasksIn(text) {
    const tasks = new Map<string, Task>();
    const outside = text.replace(/^namespace\b[^]*?^end\b/gm, "").split("\n");
    for (
      const { head: [, type = "", given, rest = ""], body } of sections(
        outside,
        RAKE_TASK,
        /^end\b/,
      )
    ) {
      const [usual, program] = lookUp(RAKE_CLASSES, type) ?? [];
      const name = given ?? usual;
      const { needs, lines } = tasks.get(name) ?? { needs: [], lines: [] };
      needs.push(...rest.replace(/\b(do\b|[{#]).*|%[iw]/g, "").match(/\w[\w:]*/g) ?? []);
      lines.push(
        ...program ? [program] : matches([rest, ...body], RAKE_SHELL).map((match) => match[2]),
      );
      if (name) tasks.set(name, { needs, lines });
    }
    return tasks;
  },
};

export const taskRunners: Ecosystem[] = [MISE, TASKFILE, RAKE].map((runner) => ({
  name: runner.name,
  manifests: runner.manifests,
  ...runner === MISE &&
    { env: { MISE_AUTO_INSTALL: "false", MISE_TASK_RUN_AUTO_INSTALL: "false" } },
  ...runner === TASKFILE && { caches: /(^|\/)\.task\// },
  async read(place) {
    if (runner === TASKFILE) await loadYaml();
    const [file] = place.namesLike(runner.manifests);
    const launcher = runner === RAKE && place.has("Gemfile") ? "bundle exec " : "";
    const invoke = (name: string) => `${launcher}${runner.commands[0]} ${shellQuote(name)}`;
    return {
      place,
      scripts: { file, names: [...place.parsed(file, runner.tasksIn).keys()], invoke },
    };
  },
}));

export const taskRunnerPrograms: Tool[] = [MISE, TASKFILE, RAKE, POE].map((runner) => ({
  commands: runner.commands,
  starts(args, from) {
    const home = from.lineage.find((above) => above.namesLike(runner.manifests).length) ?? from;
    const [file = ""] = home.namesLike(runner.manifests);
    const tasks = home.parsed(file, runner.tasksIn);
    const named = parseOptions(args).operands.filter((word) => !word.includes("="));
    // mise and Poe give what follows a task's name to that task. The others run each.
    const count = [MISE, POE].includes(runner) ? 1 : undefined;
    const names = named.length ? named.slice(0, count) : ["default"];
    const bodies = names.map((name): Body[] => {
      const { needs = [], lines = [], folder = ".", env = {} } = tasks.get(name) ?? {};
      const exports = Object.entries(env).filter(([key]) => /^[A-Z]\w*$/.test(key))
        .map(([key, value]) => `export ${key}=${shellQuote(String(value))}\n`).join("");
      const script = { file: home.pathOf(file), name };
      return [
        ...needs.map((need) => ({ text: `${runner.commands[0]} ${need}`, folder: home })),
        ...lines.map((line) => ({
          text: exports + line,
          folder: home.at(folder.replace(/^\{\{.*\}\}/, ".")),
        })),
      ].map((body) => ({ ...body, script, needsRunner: true }));
    });
    return bodies.every(({ length }) => length) ? bodies.flat() : undefined;
  },
}));

/** A template's plain variables get their values, and the rest reads as an unknown variable. */
function filledIn(line: string, values: Fields = {}): string {
  return line.replace(
    /\{\{-? *\.?(.*?) *-?\}\}/g,
    (_, name) => textOf(lookUp(values, name)) ?? "${TEMPLATE}",
  );
}
