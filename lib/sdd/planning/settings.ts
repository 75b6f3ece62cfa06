import { parse } from "@std/jsonc";
import { join } from "@std/path";
import * as v from "valibot";
import { MAX_CONFIG_BYTES } from "../../model/limits.ts";
import { readText } from "../../system/files.ts";
import { messageOf, UserError } from "../../system/user_error.ts";
import { lookUp } from "../../text/fields.ts";
import type { Phase } from "./phases.ts";

export type Role = "executor" | "spec-reviewer" | "code-reviewer";

/** What `.planning/config.json` says about a run. */
export interface PlanningSettings {
  commitDocs: boolean;
  autoAdvance: boolean;
  /** Undefined leaves the choice to the agent. */
  modelFor(role: Role): string | undefined;
  /** Where the phase's commits go. Undefined is the current branch. */
  branchFor(phase: Phase): string | undefined;
}

const flag = v.nullish(v.boolean());
const text = v.nullish(v.string());
const branching = {
  branching_strategy: text,
  phase_branch_template: text,
  milestone_branch_template: text,
};
const SCHEMA = v.object({
  commit_docs: flag,
  planning: v.nullish(v.object({ commit_docs: flag })),
  model_profile: text,
  model_overrides: v.nullish(v.record(v.string(), v.string())),
  workflow: v.nullish(v.object({ auto_advance: flag })),
  git: v.nullish(v.object(branching)),
  ...branching,
});

const PROFILE_MODELS = { quality: "opus", tokenburner: "opus", inherit: "inherit" };

export function readSettings(planning: string): PlanningSettings {
  const config = readConfig(join(planning, "config.json"));
  const override = (role: Role) =>
    config.model_overrides?.[`maxsim-${role}`] ?? config.model_overrides?.[`gsd-${role}`];
  const git = (key: keyof typeof branching) => config[key] ?? config.git?.[key];
  return {
    commitDocs: config.commit_docs ?? config.planning?.commit_docs ?? true,
    autoAdvance: config.workflow?.auto_advance ?? false,
    modelFor(role) {
      const model = override(role) ?? override("executor") ??
        lookUp(PROFILE_MODELS, config.model_profile?.toLowerCase() ?? "") ?? "sonnet";
      return model === "inherit" ? undefined : model;
    },
    branchFor({ padded, slug }) {
      if (git("branching_strategy") === "phase") {
        const template = git("phase_branch_template") ?? "maxsim/phase-{phase}-{slug}";
        return fill(template, { phase: padded, slug });
      }
      if (git("branching_strategy") !== "milestone") return undefined;
      const template = git("milestone_branch_template") ?? "maxsim/{milestone}-{slug}";
      return fill(template, currentMilestone(planning));
    },
  };
}

function readConfig(file: string): v.InferOutput<typeof SCHEMA> {
  try {
    return v.parse(SCHEMA, parse(readText(file, MAX_CONFIG_BYTES)?.trim() || "{}"));
  } catch (error) {
    const key = v.isValiError(error) && v.getDotPath(error.issues[0]);
    throw new UserError(`Cannot read ${file}: ${key ? `${key}: ` : ""}${messageOf(error)}`);
  }
}

/** The first milestone in the roadmap that has not shipped, as in `## v1.1 Security (Planned)`. */
function currentMilestone(planning: string): Record<string, string> {
  const [, milestone = "v1.0", name = "milestone"] = (readText(join(planning, "ROADMAP.md")) ?? "")
    .split("\n").filter((line) => /^(#|[-*] )/.test(line) && !/shipped|✅|\[x\]/i.test(line))
    .map((line) => line.match(/\b(v\d+(?:\.\d+)+)\W+(\w[^(*]*)/)).find(Boolean) ?? [];
  return { milestone, slug: name.toLowerCase().match(/[a-z\d]+/g)?.join("-") ?? "milestone" };
}

function fill(template: string, values: Record<string, string>): string {
  return template.replace(/\{(phase|milestone|slug)\}/g, (whole, key) => values[key] ?? whole);
}
