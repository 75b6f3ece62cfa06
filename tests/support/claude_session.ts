import { assertEquals } from "@std/assert";

/**
 * Sends gate the payloads that Claude Code sends, and does what its tools would do. Each call gives
 * the reply as `{block, deny, ask, context, notice}`, with only the keys that gate used, so that
 * no opinion equals `{}`.
 */
export class ClaudeSession {
  constructor(box, { id = crypto.randomUUID(), cwd = ".", launch = cwd, env, extra } = {}) {
    this.box = box;
    this.id = id;
    this.cwd = box.path(cwd);
    this.env = { CLAUDE_PROJECT_DIR: box.path(launch), ...env };
    this.extra = extra;
  }

  /** The same session, as one of its subagents. */
  subagent(agentId) {
    const extra = { agent_id: agentId, agent_type: "general-purpose" };
    return new ClaudeSession(this.box, { id: this.id, cwd: this.cwd, env: this.env, extra });
  }

  payload(event, fields) {
    return JSON.stringify({
      session_id: this.id,
      transcript_path: `${this.box.home}/.claude/projects/${this.id}.jsonl`,
      cwd: this.cwd,
      permission_mode: "default",
      hook_event_name: event,
      ...this.extra,
      ...fields,
    });
  }

  async send(event, fields) {
    const options = { input: this.payload(event, fields), env: this.env, cwd: this.box.folder };
    const { code, stdout, stderr } = await this.box.gate(["hook", "claude", event], options);
    assertEquals({ code, stderr }, { code: 0, stderr: "" });
    const { hookSpecificOutput: specific = {}, ...reply } = JSON.parse(stdout || "{}");
    return JSON.parse(JSON.stringify({
      block: reply.decision === "block" ? reply.reason : undefined,
      [specific.permissionDecision]: specific.permissionDecisionReason,
      context: specific.additionalContext,
      notice: reply.systemMessage,
    }));
  }

  start() {
    return this.send("SessionStart", { source: "startup" });
  }

  prompt(prompt = "Do the task") {
    this.blocked = false;
    return this.send("UserPromptSubmit", { prompt });
  }

  async stop(fields) {
    const usual = { stop_hook_active: !!this.blocked, last_assistant_message: "Done." };
    const reply = await this.send("Stop", { ...usual, background_tasks: [], ...fields });
    this.blocked = !!reply.block;
    // The line on what passed holds a time, so it is kept apart, and out of comparisons.
    const [, passed, notice] = (reply.notice ?? "").match(/^(gate: ✓ .*)?\n?([^]*)/);
    if (notice) reply.notice = notice;
    else delete reply.notice;
    return Object.defineProperty(reply, "passed", { value: passed });
  }

  /** Only asks: the tool does not run. */
  before(tool_name, tool_input) {
    return this.send("PreToolUse", { tool_name, tool_input, tool_use_id: crypto.randomUUID() });
  }

  /** Gives the denial, or else does `work` and gives the reply after the tool. */
  async useTool(tool_name, tool_input, work) {
    const call = { tool_name, tool_input, tool_use_id: crypto.randomUUID() };
    const reply = await this.send("PreToolUse", call);
    if (reply.deny || reply.ask) return reply;
    const outcome = await work();
    const event = outcome.error ? "PostToolUseFailure" : "PostToolUse";
    return { ...reply, ...await this.send(event, { ...call, ...outcome }) };
  }

  write(name, content) {
    return this.#change("Write", name, { content }, () => content);
  }

  edit(name, old_string, new_string) {
    const input = { old_string, new_string, replace_all: false };
    return this.#change("Edit", name, input, (text) => {
      if (!text.includes(old_string)) throw new Error(`${name} does not hold ${old_string}`);
      return text.replace(old_string, () => new_string);
    });
  }

  shell(command, input) {
    return this.useTool("Bash", { command, ...input }, async () => {
      const { code, stdout, stderr } = await this.box.run(["bash", "-c", command], this);
      if (code) return { error: `Exit code ${code}\n${stderr}`, is_interrupt: false };
      return { tool_response: { stdout, stderr, interrupted: false } };
    });
  }

  #change(tool, name, input, change) {
    const filePath = this.box.path(this.cwd, name);
    return this.useTool(tool, { file_path: filePath, ...input }, () => {
      const originalFile = this.box.read(filePath) ?? null;
      this.box.write({ [filePath]: change(originalFile) });
      return { tool_response: { filePath, originalFile } };
    });
  }
}
