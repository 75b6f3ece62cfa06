import { dim, green, red, yellow } from "@std/fmt/colors";
import { labelOf } from "../../checks/label.ts";
import type { Check, CheckResult } from "../../model/checks.ts";

const SPINNER = "⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏";
const CLEAR_LINE = "\r\x1b[K";

/** Prints each check as it ends. On a terminal, a live line below names those still running. */
export function showProgress(checks: Check[]) {
  const running = new Set(checks);
  const width = Math.max(...checks.map((check) => labelOf(check).length));
  const live = Deno.stdout.isTerminal() && Deno.env.get("TERM") !== "dumb";
  const write = (text: string) => live && Deno.stdout.writeSync(new TextEncoder().encode(text));
  const startedAt = Date.now();
  const timer = live && setInterval(() => {
    const ms = Date.now() - startedAt;
    const names = [...running].map(labelOf).join(", ");
    const line = `${SPINNER[Math.floor(ms / 100) % SPINNER.length]} ${seconds(ms)}  ${names}`;
    write(CLEAR_LINE + line.slice(0, (Deno.consoleSize().columns || 80) - 1));
  }, 100);

  return {
    add({ check, status, ms, note }: CheckResult): void {
      running.delete(check);
      write(CLEAR_LINE);
      const mark = status === "passed" ? green("✓") : status === "failed" ? red("✗") : yellow("!");
      const how = note ? `, ${note}` : ` in ${seconds(ms)}`;
      const outcome = `${status}${how}${check.required ? "" : " (advisory)"}`;
      console.log(`${mark} ${labelOf(check).padEnd(width)}  ${outcome}  ${dim(check.run)}`);
    },
    finish(): void {
      if (timer) clearInterval(timer);
      write(CLEAR_LINE);
    },
  };
}

export function seconds(ms: number): string {
  return `${(ms / 1000).toFixed(1)} s`;
}
