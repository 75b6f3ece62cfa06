// The worker runs under the project's Node, which cannot import from this binary. So its script is
// the text of these modules' functions. They may use only each other, by their own names, and
// their arguments: every function is exported, and there are no top-level values.
import * as formatNear from "./format_near.ts";
import * as formatText from "./format_text.ts";
import * as learnAhead from "./learn_ahead.ts";
import * as outline from "./outline.ts";
import type { Settings } from "./protocol.ts";
import { serve } from "./serve.ts";
import { watchReads } from "./watch_reads.ts";

export function workerScript(settings: Settings): string {
  const functions = [formatNear, formatText, learnAhead, outline].flatMap((module) =>
    Object.values(module)
  );
  const modules = ["fs", "module", "net", "process", "url", "worker_threads"]
    .map((name) => `${name}: require("${name}")`);
  const start = `${serve.name}({ ${modules} }, require, ${JSON.stringify(settings)});`;
  return ['"use strict";', ...functions, watchReads, serve, start].join("\n");
}
