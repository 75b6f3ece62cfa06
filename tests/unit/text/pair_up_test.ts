import { assertEquals } from "@std/assert";
import { pairUp, unpaired } from "../../../lib/text/pair_up.ts";

const items = (...words) => words.map((word) => ({ word }));
const KEYS = [({ word }) => word, ({ word }) => word.match(/^[a-z]/)?.[0]];

Deno.test("an exact twin wins over an earlier item that is only alike", () => {
  const pairs = pairUp(items("ab", "ac", "ad"), items("ac", "az"), KEYS);
  assertEquals([...pairs].map(([now, old]) => `${now.word} ${old.word}`), ["ac ac", "ab az"]);
});

Deno.test("an earlier item excuses one twin, and an undefined key pairs nothing", () => {
  assertEquals(unpaired(items("a", "a", "1"), items("a", "2"), KEYS), items("a", "1"));
});
