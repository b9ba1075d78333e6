import { posix } from "node:path";
import { variablesIn } from "../documents.js";
import { openContainers } from "./containers.js";
import { flagValue, launcherLength } from "./launchers.js";
import { openMake } from "./make.js";
import { openPackageScript, withoutManager } from "./package-scripts.js";
import { purposeOf } from "./purposes.js";
import { openShellScript } from "./scripts.js";
import { type Call, exportAll, type Opener, pathFrom, type Shell, subshell, UNKNOWN } from "./shell.js";
import { openTox } from "./tox.js";

const OPENERS: Opener[] = [openShellScript, openMake, openPackageScript, openTox, openContainers];
export const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)/s;

/** What `sudo -u postgres` comes to, where there is only one user. */
const AS_POSTGRES = { PGUSER: "postgres", PGHOST: "localhost" };

type Follow = (script: string, shell: Shell) => Promise<Call[]>;

/** One word of a command: what it comes to, and how to write it again. */
export interface Field {
  value: string;
  text: string;
}

/** Runs a simple command in thought: a builtin changes the shell, a script is followed, and the rest is a call. */
export async function run(
  fields: Field[],
  outer: Shell,
  follow: Follow,
  launchers: string[] = [],
): Promise<Call[]> {
  const isModule = launchers.some((word) => word === "-m" || word === "--module");
  const words = fields.map(({ value }, at) =>
    at === 0 && isModule && value === "manage" ? "manage.py" : value,
  );
  const [program, ...args] = words;
  if (program === undefined) return [];
  if (changes(outer, program, args)) return [];
  const [, name, value] = ASSIGNMENT.exec(program) ?? [];
  const launched = name ? 1 : launcherLength(words);
  if (launched > 0) {
    const shell = subshell(outer);
    const own = words.slice(0, launched);
    shell.cwd = pathFrom(shell.cwd, flagValue(own, /^--directory$/) ?? ".");
    if (name) exportAll([{ name, value: value ?? "", source: shell.source }], shell);
    if (own.join(" ").endsWith("u postgres")) exportAll(variablesIn(AS_POSTGRES, shell.source), shell);
    return run(fields.slice(launched), shell, follow, own);
  }
  const call: Call = {
    ...placeOf(outer),
    purpose: purposeOf(words, outer.callers),
    words,
    text: isModule ? `python -m ${fields.map(({ text }) => text).join(" ")}` : textOf(fields, launchers),
  };
  const calls = await opened(call, outer, follow);
  if (calls) return calls;
  const skipped = call.purpose === "install" ? 0 : withoutManager(words);
  return skipped > 0 ? run(fields.slice(skipped), outer, follow) : [call];
}

async function opened(call: Call, outer: Shell, follow: Follow): Promise<Call[] | undefined> {
  for (const open of OPENERS) {
    const scripts = await open(call.words, outer);
    if (!scripts) continue;
    const calls: Call[] = [];
    for (const { text, shell } of scripts) calls.push(...(await follow(text, shell)));
    // What cannot be written out is left to the program that understands it.
    const isLost = calls.some(({ purpose, text }) => purpose === "prepare" && text.includes(UNKNOWN));
    const isHarmless = calls.every(({ purpose }) => ["prepare", "idle", "build"].includes(purpose));
    return isLost && isHarmless ? [call] : calls;
  }
  return undefined;
}

/** An interpreter stays with its script. A virtualenv of CI's own gives way to ours, which is on PATH. */
function textOf(fields: Field[], launchers: string[]): string {
  const program = fields[0]?.value ?? "";
  const [first = "", ...rest] = fields.map(({ text }) => text);
  const interpreter = posix.basename(launchers[0] ?? "");
  if (interpreter === "php") return ["php", first, ...rest].join(" ");
  if (interpreter.startsWith("python") || program.endsWith(".py"))
    return ["python", first, ...rest].join(" ");
  return [/(^|\/)\.?v?env\/bin\//.test(program) ? posix.basename(program) : first, ...rest].join(" ");
}

/** False unless the program is one of the shell's own that change its state. */
function changes(shell: Shell, program: string, args: string[]): boolean {
  const [source, operands] = [shell.source, args.filter((word) => !/^-./.test(word))];
  if (/^(cd|pushd|popd)$/.test(program)) changeFolder(program, operands[0], shell);
  else if (program !== "read") return false;
  else
    for (const name of operands)
      shell.variables.set(name, { name, value: UNKNOWN, source, isExported: false });
  return true;
}

function changeFolder(program: string, path: string | undefined, shell: Shell): void {
  const back = shell.variables.get("OLDPWD")?.value ?? ".";
  shell.variables.set("OLDPWD", {
    name: "OLDPWD",
    value: shell.cwd,
    source: shell.source,
    isExported: false,
  });
  shell.cwd = program === "popd" || path === "-" ? back : pathFrom(shell.cwd, path ?? "/");
}

export function placeOf({
  source,
  cwd,
  variables,
  callers,
}: Shell): Pick<Call, "source" | "cwd" | "variables" | "callers"> {
  return { source, cwd, callers, variables: new Map(variables) };
}
