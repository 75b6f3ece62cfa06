// Finds the runs of lines that prettier lays out without regard to their neighbours' content.

/** A list of statements or class members: the inside of a pair of braces, or the whole file. */
export interface Block {
  start: number;
  end: number;
  /** All that the code around the block can change about how its parts are parsed. */
  context: string;
  /** They cover the block from `start` to `end`. */
  parts: Part[];
}

/** Whole lines: a statement or member, with the comments and blank lines before it. */
export interface Part {
  start: number;
  end: number;
  /** The rest of the file might parse differently without it. */
  pinned: boolean;
  blocks: Block[];
}

export interface Node {
  type: string;
  /** Parsers give either this or `start` and `end`. */
  range?: [number, number];
  start: number;
  end: number;
  program?: Node;
  body?: Node | Node[];
  key?: Node;
  kind?: string;
  directives?: Node[];
  sourceType?: string;
  computed?: boolean;
  async?: boolean;
  generator?: boolean;
}

/** `jsxIsGuessed`: the parser reads `<T>` one way or the other by what else the file holds. */
export function outline(tree: Node, text: string, jsxIsGuessed: boolean): Block | undefined {
  // Printing these depends only on whether a block inside them is empty, not on what it holds.
  const transparent =
    /^(Export(Named|Default)Declaration|Class(Declaration|Expression|Body|Method|Property)|(Method|Property)Definition|(Arrow)?Function(Declaration|Expression)|TSModule(Declaration|Block)|(Block|Expression|Return|If|Try)Statement|VariableDeclarat(ion|or)|(Call|Unary|Assignment|Object)Expression|(Object)?Property|ObjectMethod)$/;
  let hasJsx = false;

  /** `context` is undefined below a node that is not transparent. */
  function blocksIn(value: unknown, context: string | undefined): Block[] {
    if (Array.isArray(value)) return value.flatMap((item) => blocksIn(item, context));
    const node = value as Node | null;
    if (typeof node?.type !== "string") return [];
    hasJsx ||= node.type.startsWith("JSX");
    const inner = context && transparent.test(node.type)
      ? `${context} ${node.type}${node.async ? "~" : ""}${node.generator ? "*" : ""}${
        node.directives?.length ?? ""
      }`
      : undefined;
    const { body } = node;
    if (inner && Array.isArray(body) && body.length && !body.some(hasLiteralKey)) {
      const [start, end] = node.range ?? [node.start, node.end];
      return [blockOf(body, start + 1, end - 1, inner)];
    }
    return Object.values(node).flatMap((child) => blocksIn(child, inner));
  }

  function blockOf(members: Node[], start: number, end: number, context: string): Block {
    const firstModuleLine = members.find(isModuleSyntax);
    const restOfLine = /;?[ \t]*(\/\/.*)?\n/y;
    const parts: Part[] = [{ start, end, pinned: false, blocks: [] }];
    for (const member of members) {
      const part = parts[parts.length - 1];
      part.blocks.push(...blocksIn(member, context));
      part.pinned ||= member === firstModuleLine || member.kind === "constructor" ||
        member.key?.type === "PrivateName";
      restOfLine.lastIndex = member.range?.[1] ?? member.end;
      if (member === members[members.length - 1] || !restOfLine.test(text)) continue;
      part.end = restOfLine.lastIndex;
      parts.push({ start: part.end, end, pinned: false, blocks: [] });
    }
    // Prettier refuses a second default export, constructor or #name, so it must see the first.
    const exportsDefault = /\b(export|as)\s+default\b|[{,]\s*default\s*[,}]/;
    for (const part of parts) part.pinned ||= exportsDefault.test(text.slice(part.start, part.end));
    return { start, end, context, parts };
  }

  const { body, sourceType, directives } = tree.program ?? tree;
  if (!Array.isArray(body)) return undefined;
  const mode = [sourceType, body.some(isModuleSyntax), directives?.length].join();
  const file = blockOf(body, 0, text.length, mode);
  return hasJsx && jsxIsGuessed ? undefined : file;
}

export function isModuleSyntax({ type }: Node): boolean {
  return /^(TS)?(Import|Export)/.test(type);
}

/** Whether one key is quoted can decide whether the others are. */
export function hasLiteralKey({ key, computed }: Node): boolean {
  return !computed && !!key?.type.endsWith("Literal");
}
