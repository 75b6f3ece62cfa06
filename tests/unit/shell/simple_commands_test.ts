import { assert, assertEquals } from "@std/assert";
import * as fc from "fast-check";
import { plainCommands } from "../../../lib/shell/commands_of.ts";
import { simpleCommands } from "../../../lib/shell/simple_commands.ts";
import { UNKNOWN } from "../../../lib/shell/words.ts";
import { sandbox } from "../../support/sandbox.ts";

const last = (text, folder = "/") => simpleCommands(text, folder).commands.at(-1);

Deno.test("wrappers fall away, and the folder and variables are followed", () => {
  const { args, folder, env } = last("cd /usr && A=1 timeout -k 1 5 env -C bin B=2 npm test");
  assertEquals([args, folder, env], [["npm", "test"], "/usr/bin", { A: "1", B: "2" }]);
  assertEquals(last("(cd /usr); cd /etc | cat; ls").folder, "/");
  assertEquals(last("cd /usr; cd /etc; cd -; ls").folder, "/usr");
  assertEquals(last("if x; then cd /usr; fi; ls").folder, undefined);
  assertEquals(last("if x; then a=1; else a=2; fi; b=3; (b=4); ls $a $b").args, [
    "ls",
    UNKNOWN,
    "3",
  ]);
});

Deno.test("a command decides the status only if its failure would show", () => {
  const decides = (text) =>
    simpleCommands(text, "/").commands.find(({ args }) => args[0] === "t").decidesStatus;
  const shows = [
    "t",
    "a; t > log 2>&1",
    "a && t && b",
    "a || b && t",
    "a | t",
    "(t)",
    "bash -c t",
    "set -e; t; a",
    "set -o pipefail; t | tail",
    "a || exit 1; t",
  ];
  const hidden = [
    "t; a",
    "t | tail",
    "t || true",
    "a || t",
    "! t",
    "t &",
    "echo $(t)",
    "if t; then a; fi",
    "set -e; t && a; b",
    "set -e; { t; a; } || b",
    "a && exit 0; t",
  ];
  assertEquals(shows.filter((text) => !decides(text)), []);
  assertEquals(hidden.filter(decides), []);
});

Deno.test("words expand as they do in bash", async () => {
  const names = ["a.ts", "b.ts", "a b.js", ".hidden", "sub/a.ts", "[a].ts", "sub/x,y"];
  await using box = await sandbox(Object.fromEntries(names.map((n) => [n, ""])), { git: false });
  const piece = fc.constantFrom(
    ...String.raw`a b .ts sub/ * ? [ab] [!a] \* \\ '*' "" '$v' "a\"b" $'\x61' {a,b} {,.ts} {1..3}
      {a,{b,"c,d"}} {a} $v "$v" $e "$e" $g "$g" "$(pwd)" $(true) "$@"`.split(/\s+/),
    ...["${v%b}", "${v##* }", "${e:-z}", "${v/a/c}", '"${l[@]}"', "${l[1]}", "\\ ", "$(echo a b)"],
  ).map((text) => text.replace(/^\$([veg])$/, "${$1}"));
  const word = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(""));
  const words = (await fc.sample(word, { seed: 3, numRuns: 600 })).filter((w) =>
    !/\*\*|\*\$/.test(w)
  );
  const start = "v='a b'; e=; g='*.ts'; l=(p 'q r'); set -- 1 '2 3'\n";
  const script = words.map((text) => `printf '%s\\n' - ${text}; printf '\\0'`).join("\n");
  const { stdout } = await box.run(["bash", "-s"], { input: start + script, env: { LANG: "C" } });
  const expected = stdout.split("\0").map((lines) => lines.split("\n").slice(1, -1));
  const wrong = words.map((text, index) => ({
    text,
    bash: expected[index],
    ours: last(`${start}x ${text}`, box.root).args.slice(1),
  })).filter(({ bash, ours }) => JSON.stringify(bash) !== JSON.stringify(ours));
  assertEquals(wrong, []);
});

Deno.test("no text makes it throw", async () => {
  const token = fc.constantFrom(
    ...String.raw`git push rm find xargs env bash -c eval read for in do done if then fi case esac
      while f() f ( ) { } [[ ]] (( )) $( $(( ' " \ ; && || | & < > << <<< a=b a=( $a * [ {a,b} -exec
      {} + cd - -- -I printf %s basename dirname __proto__ constructor=1 set shift export`
      .split(/\s+/),
    ...["\n", "${", "`", "\0", "''", "pwsh -c"],
  );
  const text = fc.array(fc.tuple(token, fc.constantFrom(" ", " ", "")), { maxLength: 14 })
    .map((pairs) => pairs.flat().join(""));
  await fc.assert(
    fc.property(text, (text) => Array.isArray(simpleCommands(text, "/nowhere").commands)),
    { seed: 5, numRuns: 3000 },
  );
});

Deno.test("what explodes is cut off, and what follows it is still seen", () => {
  const explosions = [
    `echo ${"{a,b}".repeat(40)}`,
    "echo {1..999999999}",
    `${"for a in {1..900}; do ".repeat(4)} x; ${"done; ".repeat(4)}:`,
    `${"for a in {1..900}; do ".repeat(4)} [[ a ]]; ${"done; ".repeat(4)}:`,
    "f() { f; f; f; }; f",
    "a='eval $a; eval $a'; eval $a",
    `a=aaaaaaaa; ${"a=$a$a; ".repeat(60)}:`,
    `${"env ".repeat(500)}x`,
  ];
  for (const text of explosions) {
    const { commands, complete } = simpleCommands(`${text}\ngit push`, "/");
    assertEquals([complete, commands.at(-1).args], [false, ["git", "push"]], text.slice(0, 40));
  }
});

Deno.test("a text that is read without the parser gives what the parser gives", async () => {
  const word = fc.constantFrom(
    ..."git rm reset push co -C --hard HEAD~1 a=b --c=d +a:b ./a && && ~ * $a # ; 'a' {a,b} =a"
      .split(" "),
  );
  const text = fc.tuple(fc.constantFrom("rm", "git push"), fc.array(word, { maxLength: 5 }))
    .map((words) => words.flat().join(" "));
  const essentials = (
    { args, folder, env, redirects, decidesStatus },
  ) => [args, folder, env, redirects, decidesStatus];
  const plain = (await fc.sample(text, { seed: 7, numRuns: 2000 })).filter((t) =>
    plainCommands(t, "/")
  );
  assert(plain.length > 200);
  for (const text of plain) {
    assertEquals(
      plainCommands(text, "/").map(essentials),
      simpleCommands(text, "/").commands.map(essentials),
    );
  }
});
