import { promptSecret } from "@std/cli/prompt-secret";
import { summariseViolations } from "../extensions/gates/findings.ts";
import { hasPassword, isPassword, setPassword } from "../extensions/password.ts";
import { pardon, standingIn } from "../extensions/violations/store.ts";
import { findProject } from "../project/find_project.ts";
import { log } from "../state/log.ts";
import { statePath } from "../state/records.ts";
import { UserError } from "../system/user_error.ts";
import { counted } from "../text/wording.ts";
import type { Command } from "./cli/command.ts";

type Ask = (question: string, options?: { twice: boolean }) => string;

export const command: Command = {
  summary: "Clear this project's violations, for every session",
  details: "It asks for the password, if one is set; without a terminal, it reads the answers " +
    "from stdin, one to a line. An agent is denied this command.",
  flags: { "set-password": { help: "Set or change the password; an empty one removes it" } },
  async run(_args, { "set-password": isSetting }) {
    const { root } = findProject(Deno.cwd());
    const records = standingIn(root);
    if (!isSetting && !records.length) return console.log("No violations stand here.");
    const ask = hasPassword() || isSetting ? await asker() : () => "";
    if (hasPassword() && !await isPassword(ask("Password:"))) {
      throw new UserError("Wrong password. Nothing was changed.");
    }
    if (isSetting) {
      const password = ask("New password:", { twice: true });
      await setPassword(password);
      return console.log(password ? "The password is set." : "No password is set.");
    }

    if (records.filter(pardon).length < records.length && standingIn(root).length) {
      throw new UserError(`Cannot clear the violations: ${statePath()} is not writable`);
    }
    const violations = records.flatMap((record) => record.violations);
    log({ type: "bypass", project: root, message: `Unblocked ${summariseViolations(violations)}` });
    console.log(`Cleared ${counted(violations.length, "violation")}.`);
  },
};

async function asker(): Promise<Ask> {
  if (Deno.stdin.isTerminal()) return askInTerminal;
  const answers = (await new Response(Deno.stdin.readable).text()).split(/\r?\n/);
  return () => answers.shift() ?? "";
}

function askInTerminal(question: string, { twice } = { twice: false }): string {
  const answer = promptSecret(question) ?? "";
  if (!twice || promptSecret("Again:") === answer) return answer;
  throw new UserError("The passwords differ. Nothing was changed.");
}
