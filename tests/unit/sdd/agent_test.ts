import { assertEquals } from "@std/assert";
import { doubtsIn } from "../../../lib/sdd/agent.ts";

Deno.test("a last message holds a doubt only where it states one or hedges", () => {
  const doubts = {
    "Done.": undefined,
    "I wrote the parser, and all 12 tests pass.": undefined,
    "It is not slow any more. Doubts: none.": undefined,
    "Written.\n\n**Doubts:** I guessed\nthe unit.": "I guessed the unit.",
    "Written.\n\n## Doubts\n\n- The unit": "- The unit",
    "Written. I couldn't run the migration.": "Written. I couldn't run the migration.",
    "Untested.": "Untested.",
  };
  for (const [message, doubt] of Object.entries(doubts)) {
    assertEquals(doubtsIn(message), doubt, message);
  }
});
