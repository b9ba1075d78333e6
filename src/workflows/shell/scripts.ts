import { posix } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { readEnvFile } from "../env-files.js";
import { exportAll, type Inner, pathFrom, type Shell, subshell } from "./shell.js";

const SHELL = /^(ba|da|z)?sh$/;
const FIRST_LINE = /^#!.*\b(ba|da|z)?sh\b/;

/** Shell functions, `sh -c`, and the repository's shell scripts, whether they are run or sourced. */
export async function openShellScript(
  [program = "", ...args]: string[],
  shell: Shell,
): Promise<Inner[] | undefined> {
  const body = shell.functions.get(program);
  if (body !== undefined) {
    const callers = [...shell.callers, program];
    return [{ text: body, shell: { ...shell, callers, args: [shell.args[0] ?? "", ...args] } }];
  }
  if (program === "source" || program === ".") return sourced(pathFrom(shell.cwd, args[0] ?? ""), shell);
  const isShell = SHELL.test(posix.basename(program));
  const at = args.findIndex((word, place) => !word.startsWith("-") && !/^-\w*o$/.test(args[place - 1] ?? ""));
  const [file = "", ...rest] = isShell ? args.slice(at) : [program, ...args];
  if (isShell && args.slice(0, at).some((flag) => /^-\w*c\w*$/.test(flag)))
    return [{ text: file, shell: subshell(shell, { args: rest, callers: [...shell.callers, ""] }) }];
  const source = pathFrom(shell.cwd, file);
  // Wrappers only fetch and start their build tool.
  if ((!isShell && !file.includes("/")) || /(^|\/)(mvnw|gradlew|wait-[^/]*)$/.test(file)) return undefined;
  const text = await shell.tree.read(source);
  if (text === undefined || !(isShell || FIRST_LINE.test(text) || file.endsWith(".sh"))) return undefined;
  const callers = [...shell.callers, posix.basename(source, ".sh")];
  return [
    {
      text,
      shell: subshell(shell, { source, callers, args: [posix.join(INSIDE.workspace, source), ...rest] }),
    },
  ];
}

/** What is not committed, such as a virtualenv's `activate`, is of no use to us. */
async function sourced(source: string, shell: Shell): Promise<Inner[]> {
  if (/\benv\b/.test(posix.basename(source)) && !source.endsWith(".sh")) {
    exportAll(await readEnvFile(source, shell.tree), shell);
    return [];
  }
  const text = await shell.tree.read(source);
  return text === undefined ? [] : [{ text, shell: { ...shell, source, callers: [...shell.callers, ""] } }];
}
