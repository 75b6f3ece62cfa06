// Programs that start the one which their arguments name.
import { Folder } from "../../system/folder.ts";
import { parseOptions } from "../../text/parse_options.ts";
import { shellQuote } from "../../text/shell_quote.ts";
import type { Body, Tool } from "../types.ts";

/** `valued` lists its own options that take a value. */
function launcher(commands: string[], valued = "", more?: Partial<Tool>): Tool {
  const starts: Tool["starts"] = (args, folder) =>
    launched(parseOptions(args, valued, true).operands, folder);
  return { commands, starts, ...more };
}

export const launchers: Tool[] = [
  launcher(["npx", "bunx", "pnpx"], "-p --package", {
    flags: { "installs programs": ["-y", "--yes"] },
  }),
  launcher(["c8", "nyc"], "-r --reporter -x --exclude -n --include -o --lines --branches"),
  launcher(["dotenv", "dotenvx run", "env-cmd"], "-e -f -c -v --env-file"),
  launcher(["poetry run", "pdm run", "pipenv run", "hatch run", "bundle exec"]),
  {
    commands: ["mise exec", "mise x"],
    starts: (args, folder) => launched(args.slice(args.indexOf("--") + 1), folder),
  },
  launcher(["uv run"], "--with --group --extra --python -p --package --project --env-file", {
    cannotStart: [/^error: (?:Failed to spawn: |No interpreter found).*/m],
  }),
  {
    commands: ["cross-env", "cross-env-shell"],
    starts: (args, f) => launched(["env", ...args], f),
  },
  {
    commands: ["python", "python3", "coverage run"],
    isInterpreter: true,
    starts: (args, folder) =>
      args.includes("-m") ? launched(args.slice(args.indexOf("-m") + 1), folder) : undefined,
    cannotStart: [
      /^\S*python[\d.]*: No module named (?:pytest|mypy|ruff|pyright|flake8|pylint|tox|nox)$/m,
    ],
  },
  { commands: ["node", "tsx", "ts-node", "deno run"], isInterpreter: true },
];

export function launched(args: string[], folder: Folder): Body[] | undefined {
  return args.length ? [{ text: args.map(shellQuote).join(" "), folder }] : undefined;
}

/** A script with the arguments that its caller adds. */
export function withArgs(text: string, args: string[]): string {
  return [text, ...args.map(shellQuote)].join(" ");
}
