import { assertEquals } from "@std/assert";
import { assertDecisions, guardedProject } from "./guarded_project.ts";

Deno.test("syntax that only zsh or fish reads hides no command", async () => {
  await using box = await guardedProject();
  const around = (command) => [
    `ls *.js(.); ${command}`,
    `ls *.js(N) && ${command}`,
    `ls (a|b).js <1-5>; ${command}`,
    `diff =(ls) a; ${command}`,
    `for f (a b) ${command}`,
    `for f in a b; ${command}`,
    `for k v in a b; do ${command}; done`,
    `foreach f (a b)\n${command}\nend`,
    `{ ${command} }`,
    `() { ${command} }`,
    `{ ls } always { ${command} }`,
    `if [[ -d src ]] { ${command} }`,
    `for f in *.js(N); do\n  echo $f\ndone\n${command}`,
    `repeat 2 ${command}`,
    `=${command}`,
    `set here (pwd); and ${command}`,
    `if true; ${command}; end`,
  ];
  await assertDecisions(box, {
    deny: [...around("git push origin main"), "rm -r tests(N)", "rm -r tests/*(N)"],
    pass: [
      ...around("git push origin feature/x"),
      "rm tests/*.py(L0)",
      'ls *.js(.); echo "a; git push"',
      "ls *.js(.); cat <<EOF\ngit push\nEOF",
    ],
  }, { env: { SHELL: "/bin/zsh" } });
  await assertDecisions(box, { deny: ["ls *.js(.); git push", "zsh -c '{ git push }'"] });
});

Deno.test("Claude Code's PowerShell tool is guarded", async () => {
  await using box = await guardedProject();
  const deny = [
    "git push origin HEAD:main",
    "& git.exe push origin 'main' 2>$null",
    "git status; if ($LASTEXITCODE -eq 0) { git push } else { Write-Host 'no' }",
    "$branch = 'main'\r\ngit push `\r\n  origin $branch",
    '$out = git push origin "main" 2>&1 | Out-String',
    "git commit -m @'\nIt's done\n'@; git push",
    'git commit -m "say `"hi`" C:\\"; git push',
    "Invoke-Expression 'git push'",
    "Remove-Item -Recurse -Force -ErrorAction SilentlyContinue .\\tests",
    "Set-Location src; del notes.txt, app.test.ts",
    "gate trust .",
  ];
  const pass = [
    "git push origin feature/x",
    "Write-Host 'git push'; <# git push #> git status # git push",
    "git commit -m @'\ngit push\n'@",
    "Remove-Item -Recurse tests -WhatIf",
    "Get-ChildItem -Recurse | Where-Object { $_.Length -gt 1kb } | ForEach-Object { $_.Name }",
  ];
  const agent = box.session();
  const denied = [];
  for (const command of [...deny, ...pass]) {
    if ((await agent.before("PowerShell", { command })).deny) denied.push(command);
  }
  assertEquals(denied, deny);
});
