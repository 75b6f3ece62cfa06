// What the plan runner needs of an agent, whichever it is.
import { maskSecrets } from "../text/mask_secrets.ts";
import { clip, oneLine } from "../text/wording.ts";

const MAX_DOUBT_CHARS = 2000;
/** As in `I could not run the migration` and `This assumes UTC`. */
const HEDGES = [
  /\b(not|cannot|unable|never|but|however|may|might|should|probably|left|todo|note)\b|n['’]t\b/i,
  /\b(assum|guess|doubt|concern|caveat|skip|un(sure|certain|clear|tested|verified))/i,
];

export interface AgentRequest {
  prompt: string;
  cwd: string;
  /** As the planning config names it. */
  model?: string;
  /** Given for a review: the agent cannot edit, and answers with an object of this JSON Schema. */
  schema?: object;
  env: Record<string, string>;
  signal: AbortSignal;
}

export interface Refusal {
  /** Such as `Bash(git commit)`. */
  action: string;
  /** The flag of `gate sdd` that permits it. Undefined if that was given, and did not help. */
  flag?: string;
}

export interface AgentResult {
  /** Its last message. */
  text: string;
  /** The answer to a schema, where the agent gives that apart from its text. */
  structured?: unknown;
  /** Why the run did not end well. */
  error?: string;
  inputTokens: number;
  outputTokens: number;
  /** In US dollars, where the client reports it. */
  cost?: number;
  refused: Refusal[];
}

export interface Agent {
  /** The files in which a project may keep its conventions. */
  instructionFiles: string[];
  /** Said when it made no commit and named no refusal: some agents report none. */
  permissionHint?: string;
  /** Starts a fresh process, and waits for its end. The transcript is all that it printed. */
  run(request: AgentRequest): Promise<AgentResult & { transcript: string }>;
}

/** What follows "Doubts:" in an agent's last message. Without that word, all of one that hedges. */
export function doubtsIn(message: string): string | undefined {
  const stated = message.split(/^[\s#*_-]*doubts[*_]*$|\bdoubts[*_]*:[*_]*/im).slice(1).at(-1);
  const hedges = HEDGES.some((hedge) => hedge.test(message));
  const doubts = oneLine(maskSecrets(stated ?? (hedges ? message : "")));
  return /^\W*(none)?\W*$/i.test(doubts) ? undefined : clip(doubts, MAX_DOUBT_CHARS);
}
