import { verificationSwitchedOff } from "../../lib/config/switches.ts";
import type { Gate } from "../../lib/model/gates.ts";

const options = {
  /** Globs. With none, every source file counts. */
  paths: [] as string[],
  text: "You changed {file}. Run {command} before you finish.",
};

export const remindTests: Gate<"after-tool", typeof options> = {
  id: "remind-tests",
  on: "after-tool",
  description: "Reminds the model to run the tests where the stop will not",
  severity: "warning",
  reminder: true,
  options,
  async check(context) {
    const { event: { tool }, config, options: { paths, text } } = context;
    const verifies = config.gates.verify?.enabled !== false && !verificationSwitchedOff();
    const isNarrowed = Object.values(config.checks).some((check) => !check || check.paths);
    if (tool.kind !== "edit" || verifies && !isNarrowed && !paths.length) return [];
    const { unrunSuite } = await import("./unrun_suite.ts");
    const suite = await unrunSuite(context, tool.edits, { paths, verifies });
    if (!suite) return [];
    const message = text.replaceAll("{file}", () => suite.file)
      .replaceAll("{command}", () => suite.command);
    return [{ message, once: "remind-tests" }];
  },
};
