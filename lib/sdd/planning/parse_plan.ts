import { parse } from "@std/yaml";
import { messageOf, UserError } from "../../system/user_error.ts";
import { oneLine } from "../../text/wording.ts";
import { blocksOf, childrenOf, type Element } from "./_elements.ts";
import { deletedIn, pathsIn } from "./task_files.ts";

export interface Task {
  /** Its position in the plan, from 1. */
  number: number;
  name: string;
  /** Names it in the stored progress, and survives a task being inserted before it. */
  key: string;
  /** All but `auto` are checkpoints, which wait for the person. */
  kind: "auto" | "verify" | "decision" | "action";
  /** A checkpoint that no setting answers. */
  needsPerson: boolean;
  testFirst: boolean;
  /** `red`, `green` or `refactor`, where the plan marks the steps of working test-first. */
  step?: string;
  files: string[];
  /** The files that it, or its plan, marks as removed. */
  deletes: string[];
  /** All its other text, by tag. */
  sections: { tag: string; text: string }[];
  /** The commands that verify it. */
  commands: string[];
  options: { id: string; name: string }[];
}

export interface Plan {
  objective: string;
  /** What holds for all its tasks, such as its interfaces. It has none of their text. */
  context: Task["sections"];
  wave: number;
  dependsOn: string[];
  requirements: string[];
  tasks: Task[];
}

const MAX_TASKS = 500;
/** The tasks, what says when all of them are done, and what instructs another plan runner. */
const NO_CONTEXT = [
  "tasks",
  "task",
  "feature",
  "verification",
  "success_criteria",
  "execution_context",
  "output",
];

/** Reads a PLAN.md. Throws a `UserError` that says what is wrong with it. */
export function parsePlan(source: string): Plan {
  const text = source.replace(/\r\n?/g, "\n");
  const { fields, body } = splitFrontMatter(text);
  const lists = blocksOf(body, "tasks");
  const parts = childrenOf(body);
  const inAny = (among: Element[], { start, end }: Element) =>
    among.some((other) => other.start < start && end < other.end);
  const found = blocksOf(body, "task");
  if (found.length > MAX_TASKS) throw new UserError(`it has over ${MAX_TASKS} tasks`);
  // A task outside `<tasks>` is part of the plan, unless another section quotes it.
  const listed = found
    .filter((task) => !lists.length || inAny(lists, task) || !inAny(parts, task));
  const elements = listed.length ? listed : blocksOf(body, "feature");
  if (!elements.length) throw new UserError("it has no <task> or <feature>");

  const seen = new Map<string, number>();
  const tasks = elements.map((element, index) => {
    const task = taskOf(element, index + 1, fields);
    seen.set(task.name, (seen.get(task.name) ?? 0) + 1);
    return { ...task, key: `${seen.get(task.name)} ${task.name}` };
  });
  const objective = parts.find(({ name }) => name === "objective")?.body ?? "";
  return {
    objective: oneLine(objective.trim().split(/\n\W{0,8}(?:\n|Purpose|Output)/, 1)[0]),
    context: contextOf(body, [...lists, ...elements]),
    wave: Number(fields.wave) >= 0 ? Number(fields.wave ?? 1) : 1,
    dependsOn: namesIn(fields.depends_on),
    requirements: namesIn(fields.requirements),
    tasks,
  };
}

function contextOf(body: string, tasks: Element[]): Task["sections"] {
  let rest = "";
  let from = 0;
  for (const { start, end } of tasks.toSorted((a, b) => a.start - b.start)) {
    rest += body.slice(from, Math.max(from, start));
    from = Math.max(from, end);
  }
  rest += body.slice(from);
  // A client would paste in the whole of a file that is named with an `@`, even another plan.
  const text = rest.replace(/^([ \t]*(?:[-*] +)?)@(?=\S*[./]\w[^\s(]*(?: |$))/gm, "$1");
  return sectionsOf(text, NO_CONTEXT);
}

/** The outermost elements but those `omitted`, and as notes the text between them. */
function sectionsOf(text: string, omitted: string[]): Task["sections"] {
  const children = childrenOf(text);
  const gaps = [0, ...children.map(({ end }) => end)]
    .map((from, index) => text.slice(from, children[index]?.start).trim()).filter(Boolean);
  return [
    ...children.filter(({ name }) => !omitted.includes(name))
      .map(({ name, body }) => ({ tag: name, text: dedent(body) })),
    { tag: "notes", text: gaps.join("\n") },
  ].filter(({ text }) => text);
}

/** Scalars stay text, so that `01` and `2.10` keep their digits. The body keeps its line numbers. */
function splitFrontMatter(text: string): { fields: Record<string, unknown>; body: string } {
  const match = text.match(/^(\s*---[ \t]*\n(?:.*\n)*?)---[ \t]*(?:\n|$)/);
  if (!match && /^\s*---[ \t]*\n/.test(text)) throw new UserError("its front matter never ends");
  if (!match) return { fields: {}, body: text };
  try {
    const parsed = parse(match[1], { schema: "failsafe", allowDuplicateKeys: true });
    const fields = Object.entries(parsed ?? {})
      .map(([key, value]) => [key.toLowerCase().replaceAll("-", "_"), value]);
    const body = match[0].replace(/[^\n]/g, "") + text.slice(match[0].length);
    return { fields: Object.fromEntries(fields), body };
  } catch (error) {
    const reason = messageOf(error).split("\n")[0].replace(/:$/, "");
    throw new UserError(`its front matter is not valid YAML: ${reason}`);
  }
}

function namesIn(value: unknown): string[] {
  const items = typeof value === "string" ? value.split(",") : Array.isArray(value) ? value : [];
  return items.filter((item) => typeof item === "string").map((item) => item.trim())
    .filter((item) => !/^(null|none|~|)$/i.test(item));
}

function taskOf(
  element: Element,
  number: number,
  fields: Record<string, unknown>,
): Omit<Task, "key"> {
  const { attributes, body } = element;
  const children = childrenOf(body);
  const bodiesOf = (tag: string, among = children) =>
    among.filter(({ name }) => name === tag).map(({ body }) => body);
  const inside = (tag: string) => bodiesOf(tag).flatMap(childrenOf);
  const sections = sectionsOf(body, ["name", "files"]);

  // Some planners put the name inside the list of files.
  const names = bodiesOf("name", [...children, ...inside("files")]);
  const title = [...names, attributes.name, ...sections.map(({ text }) => text)]
    .find((text) => text?.trim())?.trim().split("\n")[0] ?? `Task ${number}`;
  const kind = kindOf(attributes.type?.toLowerCase() ?? "auto");
  const files = bodiesOf("files").map((list) => list.replace(/^\s*<name>.*<\/name>/, ""));
  const verifying = kind === "auto" ? inside("verify") : [];
  const commands = bodiesOf("automated", verifying).map(dedent).map(unescape);
  return {
    number,
    name: oneLine(title).replace(/^Task [\w.-]+ ?(?:[:.]|[–—-]) (?=\S)/i, ""),
    kind,
    needsPerson: kind === "action" || attributes.gate === "blocking-human",
    testFirst: attributes.tdd === "true" || attributes.type === "tdd" || element.name === "feature",
    step: attributes.phase?.toLowerCase(),
    files: files.length
      ? files.flatMap(pathsIn)
      : kind === "auto"
      ? namesIn(fields.files_modified)
      : [],
    deletes: [...namesIn(fields.files_deleted), ...files.flatMap(deletedIn)],
    sections,
    commands: commands.filter((command) => command && !command.startsWith("MISSING")),
    options: inside("options").filter(({ name }) => name === "option").map((option, index) => ({
      id: option.attributes.id ?? String(index + 1),
      name: oneLine(bodiesOf("name", childrenOf(option.body))[0] ?? option.body),
    })),
  };
}

function kindOf(type: string): Task["kind"] {
  if (!/^(checkpoint|manual|human)/.test(type)) return "auto";
  return type.includes("verify") ? "verify" : type.includes("decision") ? "decision" : "action";
}

/** Some planners write a command as XML would have it. A raw `&` shows that this one did not. */
function unescape(command: string): string {
  if (/&(?!amp;|lt;|gt;)/.test(command)) return command;
  return command.replaceAll("&lt;", "<").replaceAll("&gt;", ">").replaceAll("&amp;", "&");
}

function dedent(text: string): string {
  const [first, ...rest] = text.trimEnd().split("\n");
  const indent = rest.filter((line) => line.trim())
    .reduce((least, line) => Math.min(least, line.length - line.trimStart().length), Infinity);
  return [first, ...rest.map((line) => line.slice(indent))].join("\n").trim();
}
