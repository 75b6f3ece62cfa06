import type { Commands } from "./cli/command.ts";

/** In the order of `--help`. Bare `gate` is `check`. */
export const COMMANDS: Commands = {
  "check": () => import("./check.ts"),
  "format": () => import("./format.ts"),
  "status": () => import("./status.ts"),
  "log": () => import("./log.ts"),
  "restore": () => import("./restore.ts"),
  "force-exit": () => import("./force_exit.ts"),
  "allow": () => import("./allow.ts"),
  "init": () => import("./init.ts"),
  "trust": () => import("./trust.ts"),
  "gates": () => import("./gates.ts"),
  "violations": () => import("./violations.ts"),
  "unblock": () => import("./unblock.ts"),
  "sdd": () => import("./sdd.ts"),
  "stats": () => import("./stats.ts"),
  "memory": () => import("./memory.ts"),
  "install": () => import("./install.ts"),
  "uninstall": () => import("./uninstall.ts"),
  "doctor": () => import("./doctor.ts"),
  "completions": async () => ({
    command: (await import("./completions.ts")).completionsOf(COMMANDS),
  }),
  "hook": () => import("./hook.ts"),
  "run-job": () => import("./run_job.ts"),
  "run-project-code": () => import("./run_project_code.ts"),
};
