import { assertEquals } from "@std/assert";
import { leavesJob } from "../../../lib/turn/journal.ts";

Deno.test("an ampersand leaves a job only where a shell reads it", () => {
  const jobs = ["serve &", "echo 'a' & echo 'b'", "bash -lc 'serve &'", 'echo "$(serve &)"'];
  const others = ['git commit -m "a & b"', "sed -i 's/a/& b/' c", "a && b 2>&1", "echo \\& "];
  assertEquals([...jobs, ...others].filter((command) => leavesJob({ command })), jobs);
});
