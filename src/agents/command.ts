import { existsSync } from "node:fs";
import { basename, dirname, isAbsolute, normalize } from "node:path";
import { parse } from "shell-quote";
import { userConfigFile, type Variables } from "../config/folders.js";
import { InputError, messageOf } from "../domain/errors.js";
import type { Provider } from "../domain/provider.js";
import { locate } from "../sandbox/lending/locate.js";
import { digestOfLent, isOwnProgram, packagesOf } from "./own-files.js";

/** Words after which a program's name is still to come. */
const PRELUDE =
  /^(\w+=.*|-.*|\d+[smh]?|[!{]|if|then|elif|else|do|while|until|exec|env|time|timeout|nice|nohup)$/s;
const SEPARATORS = ["&&", "||", ";", "|", "&", "("];
const INTERPRETER = /^(node|tsx|bun|deno|uv|python[\d.]*|ruby|perl|(ba|z|da)?sh)$/;
const RUNNER = /^(npx|bunx)$/;
const PROJECT_FOLDER =
  /\$\{?(\w+_PROJECT_DIR(:-\.)?|workspaceFolder)\}?|\$\(git rev-parse --show-toplevel\)/g;
const CANNOT_OPEN = /Cannot find module|No such file|not found|can(no|')t open/i;
/** The part of an error that names the script which complains, and so is not the missing one. */
const COMPLAINANT = /^\S+: (line )?\d+: | imported from .*/;

/** What a shell command starts, as far as can be told without running it. */
export interface CommandParts {
  /** The first word that names a program, unless the shell computes it. */
  first: string | undefined;
  /** Programs of this machine, to lend: by name or absolute path, and where each really is. */
  programs: Map<string, string>;
  /** Files of this machine that are handed to an interpreter. */
  scripts: string[];
}

export async function partsOf(command: string, env: Variables): Promise<CommandParts> {
  const commands = simpleCommands(command);
  const programs = new Map<string, string>();
  const scripts: string[] = [];
  for (const [word = "", ...args] of commands) {
    const program = isAbsolute(word) || /^\w[\w.+-]*$/.test(word) ? await locate(word, env) : undefined;
    if (program) programs.set(word, program);
    const script = scriptOf([word, ...args]);
    if (script && isAbsolute(script) && existsSync(script)) scripts.push(script);
  }
  const first = commands[0]?.[0];
  return { first: first && /^[^$`~]+$/.test(first) ? first : undefined, programs, scripts };
}

/** The script that the command starts and that its own interpreter or shell says it cannot find. */
export function missingScript(command: string, stderr: string): string | undefined {
  const complaints = stderr.split("\n").filter((line) => CANNOT_OPEN.test(line));
  const names = new Set(complaints.flatMap((line) => line.replace(COMPLAINANT, "").split(/[\s/'"`]|:(?= )/)));
  return simpleCommands(command)
    .map((words) => scriptOf(words) ?? words[0] ?? "")
    .find((script) => /^\S*[./]\S+$/.test(script) && names.has(basename(script)));
}

/** The files of the workspace that a command runs, as programs or through an interpreter. */
export function filesRunBy(command: string): string[] {
  return simpleCommands(command.replace(PROJECT_FOLDER, "."))
    .map((words) => scriptOf(RUNNER.test(words[0] ?? "") ? words.slice(1) : words) ?? words[0] ?? "")
    .filter((word) => /^[^/$~].*[./]/.test(word))
    .map((word) => normalize(word));
}

function scriptOf([program = "", ...args]: string[]): string | undefined {
  return INTERPRETER.test(basename(program)) ? args.find((arg) => !/^(-|run$)/.test(arg)) : undefined;
}

function simpleCommands(command: string): string[][] {
  // What follows the start of a here-document is text.
  const [code = ""] = command.split(/<<-?\s*['"]?\w+['"]?.*\n/);
  const commands: string[][] = [[]];
  for (const token of tokensOf(code)) {
    const words = commands.at(-1) ?? [];
    if (typeof token === "string") {
      if (words.length > 0 || !PRELUDE.test(token)) words.push(token);
    } else if ("op" in token && SEPARATORS.includes(token.op)) commands.push([]);
    else words.push("");
  }
  return commands.filter((words) => words.length > 0);
}

function tokensOf(code: string): ReturnType<typeof parse> {
  // shell-quote reads one line, so quoted text aside, line ends become semicolons and comments go.
  const line = code.replace(/'[^']*'|"(?:\\.|[^"\\])*"|\\.|(?<!\S)#[^\n]*|\n/gs, (piece) => {
    if (piece === "\\\n") return " ";
    return /^[#\n]/.test(piece) ? " ; " : piece;
  });
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    return [];
  }
}

/** Changes when the user's own programs, their packages or their scripts do. */
export async function commandVersion(
  { programs, scripts }: Omit<CommandParts, "first">,
  providers: Provider[],
): Promise<string | undefined> {
  const own = [...programs.values()].filter(isOwnProgram);
  const paths = [...own, ...scripts.filter(isOwnProgram), ...new Set(own.flatMap(packagesOf))];
  return paths.length === 0 ? undefined : (await digestOfLent(paths, providers)).slice(0, 8);
}

export function missingGrant(name: string, script: string, env: Variables): InputError {
  return new InputError(
    `The agent ${JSON.stringify(name)} runs ${JSON.stringify(script)}, which its sandbox cannot see.`,
    `Grant that file, or ${dirname(script)} if it loads others, in ${userConfigFile(env)}:\n` +
      `  grants: { ${JSON.stringify(name)}: { paths: [${JSON.stringify(script)}] } }`,
  );
}

export function errorPatternOf(source: string): RegExp {
  try {
    return new RegExp(source, "m");
  } catch (error) {
    throw new InputError(
      `The errorPattern ${JSON.stringify(source)} cannot be used. ${messageOf(error)}.`,
      "Write it as a JavaScript regular expression.",
    );
  }
}
