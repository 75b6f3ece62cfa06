import { statOf } from "../system/files.ts";
import { select } from "./_sqlite.ts";
import { isOfProject, type StatsFilter } from "./filter.ts";

interface TokenCount {
  subagents: number;
  inputTokens: number;
  outputTokens: number;
}

export type TokenGroup = { name: string; path?: string } & TokenCount;

/** Each list has the largest group first. */
export interface Tokens extends TokenCount {
  byProject: TokenGroup[];
  byModel: TokenGroup[];
  bySubagentType: TokenGroup[];
}

type TokenRow = Record<"path" | "project" | "model" | "type", string> & TokenCount;

const EVENTS_TABLE = "FROM sqlite_master WHERE name = 'events' COLLATE NOCASE";
const TYPE = "coalesce(nullif(subagent_type, ''), nullif(agent_type, ''), 'unknown')";
const GROUPS = ["project_path", "project_name", "model", TYPE];
const SUMS = ["count(*)", "total(input_tokens)", "total(output_tokens)"];
/** Other writers may count seconds. As milliseconds, such a time would lie before 1974. */
const MILLISECONDS = "CASE WHEN ts < 1e11 THEN ts * 1000 ELSE ts END";

export async function readTokens(database: string, filter: StatsFilter, signal: AbortSignal) {
  const tables = statOf(database)?.size
    ? await select(database, ["name"], EVENTS_TABLE, signal)
    : [];
  if (!tables.length) return sumUp([]);
  const recent = filter.since === undefined ? "" : `WHERE ${MILLISECONDS} >= ${filter.since}`;
  const source = `FROM events ${recent} GROUP BY ${GROUPS.join(", ")}`;
  const rows = (await select(database, [...GROUPS, ...SUMS], source, signal))
    .map(([path, project, model, type, ...sums]) => {
      const [subagents, inputTokens, outputTokens] = sums.map(Number);
      return { path, project, model, type, subagents, inputTokens, outputTokens };
    });
  return sumUp(rows.filter(({ path }) => isOfProject(path, filter)));
}

function sumUp(rows: TokenRow[]): Tokens {
  const groups = (key: keyof TokenRow, label: (row: TokenRow) => { name: string }) =>
    [...Map.groupBy(rows, (row) => row[key]).values()]
      .map((group) => ({ ...label(group[0]), ...totalOf(group) }))
      .sort((a, b) => tokensIn(b) - tokensIn(a));
  return {
    ...totalOf(rows),
    byProject: groups("path", ({ project, path }) => ({ name: project, path })),
    byModel: groups("model", ({ model }) => ({ name: model })),
    bySubagentType: groups("type", ({ type }) => ({ name: type })),
  };
}

export function tokensIn({ inputTokens, outputTokens }: TokenCount): number {
  return inputTokens + outputTokens;
}

function totalOf(rows: TokenRow[]): TokenCount {
  const sum = (key: keyof TokenCount) => rows.reduce((total, row) => total + row[key], 0);
  return {
    subagents: sum("subagents"),
    inputTokens: sum("inputTokens"),
    outputTokens: sum("outputTokens"),
  };
}
