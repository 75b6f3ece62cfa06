import { receive } from "../agents/receive.ts";
import { handleEvent } from "../hooks/handle_event.ts";
import type { Decision, HookEvent } from "../model/events.ts";
import { MAX_PAYLOAD_BYTES } from "../model/limits.ts";
import { log } from "../state/log.ts";
import { print, readPayload } from "../system/stdio.ts";
import { messageOf } from "../system/user_error.ts";
import { maskSecrets } from "../text/mask_secrets.ts";
import { type Command, DRY_RUN } from "./cli/command.ts";

export const command: Command = {
  usage: "AGENT [EVENT]",
  summary: "Answer an agent's event: payload on stdin, reply on stdout",
  details:
    "It exits 0, since agents read other codes as a block, except to wake one that has stopped.",
  flags: DRY_RUN,
  async run(args) {
    const dryRun = args.includes("--dry-run");
    let unreadable: string | undefined;
    const payload = await readPayload(MAX_PAYLOAD_BYTES).catch((error) => {
      unreadable = `gate had no opinion on a call that it could not read. ${messageOf(error)}`;
      if (!dryRun) log({ type: "error", message: unreadable });
    });
    const { event, reply } = await receive(args, payload, { dryRun });
    if (dryRun) {
      return console.log(
        unreadable ?? await (await import("./cli/explain_event.ts")).explainEvent(event),
      );
    }
    const decision = event ? masked(await decide(event)) : { notice: unreadable };
    if (event?.kind !== "wake" || !decision.block) return print(reply(decision));
    console.error(decision.block);
    return 2;
  },
};

async function decide(event: HookEvent): Promise<Decision> {
  try {
    return await handleEvent(event);
  } catch (error) {
    const { reportError } = await import("./cli/report_error.ts");
    return { notice: `gate broke, so this ${event.kind} was not checked: ${reportError(error)}` };
  }
}

function masked({ block, ask, context, notice }: Decision): Decision {
  const mask = (text?: string) => text && maskSecrets(text);
  return { block: mask(block), ask, context: mask(context), notice: mask(notice) };
}
