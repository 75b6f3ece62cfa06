import { claude } from "./claude.ts";
import { codex } from "./codex.ts";
import { copilot } from "./copilot.ts";
import { gemini } from "./gemini.ts";

/** By the name that `gate sdd --agent` takes. The first is the default. */
export const HEADLESS = { claude, codex, gemini, copilot };
