import { posix } from "node:path";
import picomatch from "picomatch";
import { quoted } from "../shell.js";
import { ASSIGNMENT, assignment, commandsIn, wordsOf } from "./shell-words.js";
import type { Package } from "./workspace.js";

/** One command that a package's script ends up running. */
export interface ScriptCommand {
  /** The innermost script that holds it. */
  script: string;
  /** Shell text, after the variables that enclosing scripts set. */
  text: string;
  /** Its words, after those variables and any coverage tool that an enclosing script starts. */
  words: string[];
  cwd: string;
}

/** Scripts that a command runs, and the arguments that it adds to them. */
interface Called {
  names: string[];
  extra: string[];
}

const MANAGERS = ["npm", "pnpm", "yarn", "bun"];
const COVERAGE_TOOLS = ["nyc", "c8"];
const SEQUENCERS = ["run-s", "run-p", "npm-run-all", "npm-run-all2"];
const QUIET_FLAGS = ["-s", "--silent", "--if-present"];
const OTHER_PACKAGES_FLAG = /^(-w|--workspaces?|-ws|--filter)\b/;

/** What `npm run NAME` runs, with `pre` and `post` scripts and calls to other scripts written out. */
export function expandScript(owner: Package, name: string, callers: string[] = []): ScriptCommand[] {
  const { scripts } = owner.manifest;
  if (!Object.hasOwn(scripts, name) || callers.includes(name)) return [];
  return [`pre${name}`, name, `post${name}`].flatMap((script) => {
    let cwd = owner.folder;
    return commandsIn(scripts[script] ?? "").flatMap((text) => {
      const command = { script, text, words: wordsOf(text), cwd };
      const [program, folder = ""] = command.words;
      if (program === "cd" && command.words.length === 2) {
        cwd = posix.join(cwd, folder, ".");
        return [];
      }
      // In another folder, `npm run` means another package's scripts.
      if (cwd !== owner.folder) return [command];
      return expandCall(command, owner, [...callers, name]) ?? [command];
    });
  });
}

/** Undefined unless the command runs other scripts of the package. */
function expandCall(call: ScriptCommand, owner: Package, callers: string[]): ScriptCommand[] | undefined {
  const start = call.words.findIndex((word) => !ASSIGNMENT.test(word) && word !== "cross-env");
  const variables = call.words.slice(0, start).filter((word) => ASSIGNMENT.test(word));
  const words = call.words.slice(start);
  const coverage = coverageWords(words);
  const called = calledScripts(words.slice(coverage.length), Object.keys(owner.manifest.scripts));
  // `"jest": "yarn jest"` means the program.
  if (!called || called.names.some((name) => callers.includes(name))) return undefined;
  return called.names.flatMap((name) => {
    const commands = expandScript(owner, name, callers);
    const last = commands.findLast(({ script }) => script !== `post${name}`);
    return commands.map((command) => {
      const extra = command === last ? called.extra : [];
      const wrapper = command === last ? coverage : [];
      return {
        ...command,
        text: [...variables.map(assignment), command.text, quoted(...extra)].join(" ").trim(),
        words: [...variables, ...wrapper, ...command.words, ...extra],
      };
    });
  });
}

/** The words before `npm` in `nyc --all npm run mocha`, where the last word is a script and not the runner. */
function coverageWords(words: string[]): string[] {
  const call = words.findIndex((word) => MANAGERS.includes(word) || SEQUENCERS.includes(word));
  return COVERAGE_TOOLS.includes(words[0] ?? "") && call > 0 ? words.slice(0, call) : [];
}

export function calledScripts(words: string[], known: string[]): Called | undefined {
  const [program = "", ...rest] = words.filter((word) => !QUIET_FLAGS.includes(word));
  if (SEQUENCERS.includes(program)) {
    const patterns = rest.filter((word) => /^[\w*]/.test(word));
    const matching = (pattern: string): string[] =>
      known.filter((name) => picomatch.isMatch(name.replaceAll(":", "/"), pattern.replaceAll(":", "/")));
    return { names: patterns.flatMap(matching), extra: [] };
  }
  const saysRun = ["run", "run-script", "--run"].includes(rest[0] ?? "");
  // `bun test` is Bun's own runner, and `node --run` runs a script.
  const callers = saysRun ? [...MANAGERS, "node"] : MANAGERS.filter((manager) => manager !== "bun");
  const [name = "", ...extra] = saysRun ? rest.slice(1) : rest;
  if (!callers.includes(program) || !known.includes(name)) return undefined;
  if (extra.some((word) => OTHER_PACKAGES_FLAG.test(word))) return undefined;
  return { names: [name], extra: extra.filter((word) => word !== "--") };
}
