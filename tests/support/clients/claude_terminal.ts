import { stripAnsiCode } from "@std/fmt/colors";
import { tool } from "../tools.ts";
import { eventually } from "../waiting.ts";
import { startClaudeModel } from "./claude.ts";

const IN_A_TERMINAL = "import pty, sys; pty.spawn(sys.argv[1:])";
const LAUNCH = 'stty cols 200 rows 60; echo $$ > ../pid; exec "$@"';

/** Starts the real Claude Code client in a terminal, with the project already trusted. */
export function claudeInTerminal(box, script, args) {
  const model = startClaudeModel(script);
  box.write({
    "../home/.claude.json": {
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [model.env.ANTHROPIC_API_KEY] },
      projects: { [box.root]: { hasTrustDialogAccepted: true } },
    },
  });
  const child = box.spawn(
    [tool("python3"), "-c", IN_A_TERMINAL, "sh", "-c", LAUNCH, "sh", tool("claude"), ...args],
    {
      env: { SHELL: "/bin/bash", TERM: "xterm", CLAUDE_CODE_TMPDIR: box.env.TMPDIR, ...model.env },
    },
  );
  const keyboard = child.stdin.getWriter();
  let printed = "";
  const reading = Promise.all([child.stdout, child.stderr].map(async (stream) => {
    for await (const text of stream.pipeThrough(new TextDecoderStream())) printed += text;
  }));
  // The client draws most spaces by moving the cursor.
  const compact = (text) => stripAnsiCode(text).replace(/\s/g, "");
  return {
    requests: model.requests,
    type: (keys) => keyboard.write(new TextEncoder().encode(keys)),
    /** Waits until the client has shown `text`. */
    shows: (text) =>
      eventually(() => compact(printed).includes(compact(text))).catch(() => {
        throw new Error(`The client never showed "${text}":\n${stripAnsiCode(printed)}`);
      }),
    async [Symbol.asyncDispose]() {
      Deno.kill(Number(box.read("../pid")));
      await Promise.all([child.status, reading, model.close()]);
      await keyboard.close().catch(() => {});
    },
  };
}
