import { Folder } from "../../system/folder.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import { dotnet, dotnetTargetOf } from "../ecosystems/others.ts";
import type { Detection, Tool, ToolSample } from "../types.ts";
import { diagnostics, has, locate, matches, sections, total } from "./_reading.ts";
import { linesLike } from "./_settings.ts";

const ERROR =
  /^(?<file>.+\.(?:cs|fs|vb|razor|cshtml|xaml))\((?<line>\d+),[\d,]+\): error (?<rule>\w+): (?<text>.*?)(?: \[\/.*\])?$/;
const FRAME = /^ +at .* in (.+):line (\d+)$/;
const TEST_FRAMEWORK = /Microsoft\.NET\.Test\.Sdk|xunit|nunit|MSTest|TUnit|IsTestProject/i;

export const dotnetBuild: Tool = {
  commands: ["dotnet build"],
  kind: "build",
  settings: [
    linesLike(
      /proj$|^Directory\.Build\.props$/,
      /NoWarn|WarningsAsErrors|WarningsNotAsErrors|<Nullable/,
    ),
    linesLike(/^\.editorconfig$/, /^dotnet_\w*diagnostic/),
  ],
  detect: {
    in: dotnet,
    check: ({ place }) => hasTests(place) ? undefined : withVerb(place, "build"),
  },
  fromCi: (_, folder) =>
    folder.namesLike(dotnet.manifests).length ? withVerb(folder, "build") : undefined,
  cannotStart: [
    /error (?:NU1301|NETSDK1045|NETSDK1147|MSB3644): [^[]*/,
    /^A compatible \.NET SDK was not found|You must install or update \.NET to run this application/m,
  ],
  read(lines, { folder }) {
    // Each error is printed again in the summary, and for each target framework.
    const unique = new Set(
      lines.map((line) => line.replace(/^ *(\d+>)?|::TargetFramework=[^\]]*/g, "")),
    );
    const failures = diagnostics([...unique], ERROR);
    return {
      failures,
      addsUp: !has(lines, /(?<!\)): error \w+:/),
      // A project with errors keeps those that use it from being built.
      stoppedEarly: failures.some(({ name }) => /^CS1/.test(name)) ||
        folder.namesLike(/\.slnx?$/).length > 0,
    };
  },
};

export const dotnetTest: Tool = {
  commands: ["dotnet test"],
  kind: "test",
  settings: [{ file: /\.runsettings$/ }],
  detect: {
    in: dotnet,
    check: ({ place }) => hasTests(place) ? withVerb(place, "test") : undefined,
  },
  read(lines) {
    const failures = sections(
      lines,
      /^ {2}Failed (.+) \[[^\]]*\]$/,
      /^ {2}(Passed|Skipped|Standard \w+ Messages)|^(Failed|Passed)! |^Total tests/,
    )
      .map(({ head, body }) => {
        const stack = body.indexOf("  Stack Trace:");
        const frames = matches(body, FRAME).map(([, file, line]) => ({ file, line: Number(line) }));
        return {
          name: head[1],
          message: body.slice(1, stack < 0 ? undefined : stack),
          ...locate(frames),
        };
      });
    return {
      failures,
      addsUp: failures.length === total(lines, /^(?:Failed! +- | +)Failed: +(\d+)/),
      stoppedEarly: has(lines, /^Test Run Aborted/),
    };
  },
};

/** A solution's tests are told by the names of its projects. */
function hasTests(folder: Folder): boolean {
  const target = dotnetTargetOf(folder);
  const pattern = target.endsWith("proj") ? TEST_FRAMEWORK : /(Test|Spec|Fact)[^"\n]*proj"/i;
  return pattern.test(folder.read(target));
}

function withVerb(folder: Folder, verb: string): Detection {
  const source = dotnetTargetOf(folder);
  return { run: `dotnet ${verb} ${shellQuote(source)}`, source, lock: "dotnet" };
}

export function samples(): ToolSample[] {
  const project = (more = "") =>
    `<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net10.0</TargetFramework>
<UseSharedCompilation>false</UseSharedCompilation>\n${more}\n</PropertyGroup></Project>`;
  const test = (name: string, sum: number) =>
    `public partial class SumTests { public void ${name}() => throw new Exception("got ${sum}"); }\n`;
  return [{
    needs: { programs: ["dotnet"], replay: "dotnet_build" },
    files: { "Sum.csproj": project() },
    check: ["build", "dotnet build Sum.csproj"],
    source: {
      file: "Sum.cs",
      old: 'class A { int stale = "a"; }\n',
      fresh: "class B { string recent = 1; }\n",
    },
    shows: /Sum\.cs:1 CS0029: Cannot implicitly convert type 'int'/,
    weakened: { "Sum.csproj": project("<NoWarn>CS0029</NoWarn>") },
  }, {
    needs: { programs: ["dotnet"], replay: "dotnet_test", isNeverInstalled: true },
    files: { "Sum.csproj": project("<IsTestProject>true</IsTestProject>") },
    check: ["test", "dotnet test Sum.csproj"],
    source: { file: "SumTests.cs", old: test("Stale", 2), fresh: test("Recent", 4) },
    shows: /SumTests\.cs:1 SumTests\.Recent: got 4/,
    weakened: { "SumTests.cs": "" },
  }];
}
