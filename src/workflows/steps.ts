import { posix } from "node:path";
import type { StatedStep, StatedVariable } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { isCode } from "../toolchains/file-kinds.js";
import { foldersWith, isWithin } from "../toolchains/folders.js";
import { withProgramsOf } from "../toolchains/javascript/programs.js";
import { quoted } from "../toolchains/shell.js";
import { type Call, pathFrom, UNKNOWN, type Variable } from "./shell/shell.js";

/**
 * Variables that are ours to set, that describe CI's own machine, or that would reach an agent's harness and change
 * which model it calls. Keys are harmless, since every harness is given ours.
 */
const NOT_THE_PROJECTS = [
  /^(PATH|HOME|USER|SHELL|TMPDIR|PWD|CI|TERM|\w*(NO|FORCE)_COLOR|CLICOLOR\w*|PY_COLORS|LD_(PRELOAD|LIBRARY_PATH)|BASH_ENV|ENV)$/,
  /^(MERGERATE|GITHUB|GH|GIT|XDG|DOCKER|COMPOSE|UV|PIP|POETRY|PIPENV|TOX|NPM|YARN|PNPM|COREPACK|CARGO|RUSTUP|RUSTC|SCCACHE|MAVEN|GRADLE|COVERAGE|CODECOV|COVERALLS)_(?!(CLIENT|APP|WEBHOOK)_)/i,
  /^(VIRTUAL_ENV|PYTHONHOME|JAVA_HOME|TOXENV|GO(ROOT|PATH|BIN|PROXY|TOOLCHAIN|OS|ARCH|(MOD)?CACHE))$|_PROXY$/i,
  /^(ANTHROPIC|CLAUDE|OPENAI|CODEX|GEMINI|GOOGLE_(GEMINI|GENAI)|AIDER|OPENCODE|COPILOT|MSWEA|LITELLM)_(?!API_KEY$)/,
];
/** It would be loaded into our own programs too. */
const LOADER = /^NODE_OPTIONS=(.* )?(-r|--(require|import|(experimental-)?loader))\b/;
const NEEDS_BASH = /\[\[|<\(|<<<|&>|\$'|\{[^{}\s]*(,|\.\.)[^{}\s]*\}|\$\{\w+[/^,[]|\w=\(|\becho -e\b| == /;

/** Whether tests and agents may be given the variable. */
export function isPassedOn({ name, value }: StatedVariable): boolean {
  if (!/^[A-Za-z_]\w*$/.test(name) || value.includes(UNKNOWN) || value.includes("\0")) return false;
  return !NOT_THE_PROJECTS.some((pattern) => pattern.test(name)) && !LOADER.test(`${name}=${value}`);
}

/** The call as a step that stands alone, where `given` are the variables that every step has. */
export function stepOf(call: Call, given: StatedVariable[], tree: Snapshot): StatedStep[] {
  const { cwd, source, text } = call;
  const script = [...call.variables.values()]
    .filter(({ name, value }) => !given.some((one) => one.name === name && one.value === value))
    .reduceRight(withVariable, text);
  if ((script + cwd).includes(UNKNOWN) || cwd.startsWith("..") || removesSource(call, tree)) return [];
  const command = NEEDS_BASH.test(script) ? quoted("bash", "-c", script) : script;
  const [owner = "."] = foldersWith(["package.json"], posix.join(cwd, "file"), tree);
  return [{ command: owner === "." ? command : withProgramsOf(owner, { command, cwd }), cwd, source }];
}

/** The script after an assignment of the variable, if it names the variable or its programs would get it. */
function withVariable(script: string, variable: Variable): string {
  const { name, value, isExported } = variable;
  const assignment = value.includes(UNKNOWN) ? variable.text : `${name}=${quoted(value)}`;
  const isNamed = !/^(PATH|HOME)$|\W/.test(name) && new RegExp(`\\$\\{?${name}\\b`).test(script);
  if (!assignment || !(isNamed || (isExported && isPassedOn(variable)))) return script;
  return `${isExported ? "export " : ""}${assignment}; ${script}`;
}

/** CI does so to test an installed copy of the project. Here the tree is what is tested, and what an agent works on. */
function removesSource({ words: [program, ...rest], cwd }: Call, tree: Snapshot): boolean {
  if (program !== "rm" && program !== "mv") return false;
  const paths = rest
    .slice(0, program === "mv" ? -1 : undefined)
    .map((word) => pathFrom(cwd, word.replace(/\/?\*$/, "")));
  return [...tree.files.keys()].some(
    (file) => isCode(file) && paths.some((path) => file === path || isWithin(path, file)),
  );
}
