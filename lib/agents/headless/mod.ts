import { claude } from "../claude/headless.ts";
import { codex } from "../codex/headless.ts";
import { copilot } from "../copilot/headless.ts";
import { gemini } from "../gemini/headless.ts";

/** By the name that `gate sdd --agent` takes. The first is the default. */
export const HEADLESS = { claude, codex, gemini, copilot };
