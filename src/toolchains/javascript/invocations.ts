import { posix } from "node:path";
import type { StatedCommand } from "../../domain/stated.js";
import { quoted } from "../shell.js";
import { hooksOfNyc } from "./nyc.js";
import { launcher, runnerCallIn, type ScriptedCall, splitArguments } from "./runner-call.js";
import { mocha } from "./runners/mocha.js";
import { nodeTest } from "./runners/node-test.js";
import type { JavaScriptRunner } from "./runners/runner.js";
import { tape } from "./runners/tape.js";
import { expandScript, type ScriptCommand } from "./scripts.js";
import { type Package, requirementsFor, type Workspace } from "./workspace.js";

/** One way in which a project starts a test runner, without the linters and coverage tools around it. */
export interface Invocation {
  runner: JavaScriptRunner;
  owner: Package;
  cwd: string;
  /** Shell text: variables, the program and the flags that we keep. */
  start: string;
  /** Files, folders and globs that the script names, relative to the root of the tree. */
  targets: string[];
  /** The text of its flags and configuration. */
  settings: string;
  /** What its script runs first, which may include a build. */
  earlier: ScriptCommand[];
  /** `npm test` makes it, so all that it collects is required. */
  isStandard?: boolean;
}

type Place = Pick<Invocation, "owner" | "cwd" | "earlier" | "isStandard">;

const TEST_SCRIPT = /^(tests?|unit|spec|jest|mocha|vitest|ava|tape?)([:_-]|$)|^(ci|coverage)$/;
const SPECIAL_SCRIPT = /watch|only|update|debug|browser|e2e|bench|perf|cov|ui\b/;

/** The package's invocations, those of `npm test` first. */
export function scriptedInvocations(owner: Package, workspace: Workspace): Promise<Invocation[]> {
  const names = Object.keys(owner.manifest.scripts).filter((name) => TEST_SCRIPT.test(name));
  names.sort((a, b) => rankOf(a) - rankOf(b));
  return invocationsIn(names, owner, workspace);
}

function rankOf(script: string): number {
  if (script === "test") return 0;
  return SPECIAL_SCRIPT.test(script) ? 2 : 1;
}

/** The runners that a configured test command starts, unless it writes its own reports. */
export async function configuredInvocations(
  command: string | undefined,
  workspace: Workspace,
): Promise<Invocation[]> {
  if (command === undefined || command.includes("MERGERATE_REPORTS")) return [];
  const { folder, manifest } = workspace.root;
  if (folder !== ".") return [];
  const scripts = { ...manifest.scripts, "(configured)": command.replaceAll("{files}", "") };
  return invocationsIn(["(configured)"], { folder, manifest: { ...manifest, scripts } }, workspace);
}

/**
 * `scripted`, with the calls that CI makes in the package. One that names a configuration which `npm test` does not
 * comes first, and any other only runs what the scripts leave.
 */
export async function withStatedInvocations(
  scripted: Invocation[],
  calls: StatedCommand[],
  owner: Package,
  workspace: Workspace,
): Promise<Invocation[]> {
  const invocations = [...scripted];
  for (const { words, cwd, source } of calls) {
    const call = runnerCallIn(words);
    if (!call || cwd !== owner.folder || words.includes("")) continue;
    const [configuration] = configurationsIn(words);
    const stated = await invocationOf(call, { owner, cwd, earlier: [] }, workspace);
    // The script that makes this call also has its variables and its build.
    const isSame = ({ settings, targets }: Invocation): boolean =>
      configuration !== undefined && settings.includes(configuration) && `${targets}` === `${stated.targets}`;
    const invocation = scripted.find(isSame) ?? stated;
    // Without files of its own it would claim every test, though a script may show that it is for a few.
    const rivals = scripted.filter(({ isStandard }) => isStandard || invocation.targets.length === 0);
    if (configuration && !rivals.some(({ settings }) => settings.includes(configuration)))
      invocations.unshift(invocation);
    else if (!source.endsWith("package.json")) invocations.push(stated);
  }
  return [...new Set(invocations)];
}

async function invocationsIn(names: string[], owner: Package, workspace: Workspace): Promise<Invocation[]> {
  const invocations: Invocation[] = [];
  for (const name of names) {
    const earlier: ScriptCommand[] = [];
    for (const command of expandScript(owner, name)) {
      const call = runnerCallIn(command.words);
      if (call)
        invocations.push(
          await invocationOf(
            call,
            { owner, cwd: command.cwd, earlier: [...earlier], isStandard: name === "test" },
            workspace,
          ),
        );
      else earlier.push(command);
    }
  }
  return invocations;
}

async function invocationOf(call: ScriptedCall, place: Place, workspace: Workspace): Promise<Invocation> {
  const { runner, before, program, rest } = call;
  // nyc is left out, but it may be what loads the compiler.
  const hooks = [mocha, tape].includes(runner) ? await hooksOfNyc(before, place.owner, workspace.tree) : [];
  const required = hooks.flatMap((hook) => ["--require", hook]);
  const { flags, targets } = splitArguments([...required, ...rest], runner);
  return {
    ...place,
    runner,
    start: [...launcher(before, program[0]), quoted(...program, ...flags)].join(" "),
    targets: targets.map((target) => posix.join(place.cwd, target, ".")),
    settings: await settingsOf(runner, [...before, ...program, ...required, ...rest], place, workspace),
  };
}

/** The runner with no flags, for a project whose scripts do not show how it is started. */
export async function plainInvocation(
  runner: JavaScriptRunner,
  owner: Package,
  workspace: Workspace,
): Promise<Invocation> {
  const place = { owner, cwd: owner.folder, earlier: [] };
  const settings = await settingsOf(runner, [], place, workspace);
  const hasTsx = Object.hasOwn(requirementsFor(owner, workspace), "tsx");
  const start = runner === nodeTest && hasTsx ? "tsx" : quoted(...runner.program);
  return { runner, ...place, start, targets: [], settings };
}

async function settingsOf(
  runner: JavaScriptRunner,
  words: string[],
  { owner, cwd }: Place,
  { tree }: Workspace,
): Promise<string> {
  const named = configurationsIn(words);
  const found = [...tree.files.keys()].filter(
    (path) => runner.configFile?.test(posix.basename(path)) && posix.dirname(path) === cwd,
  );
  const paths = [...named.map((path) => posix.join(cwd, path)), ...found];
  const texts = await Promise.all(paths.map(async (path) => `${path}\n${await tree.read(path)}`));
  return [quoted(...words), JSON.stringify(owner.manifest[runner.module]), ...texts].join("\n");
}

function configurationsIn(words: string[]): string[] {
  return words.flatMap((word, at) => {
    if (word.startsWith("--config=")) return [word.slice("--config=".length)];
    return word === "--config" || word === "-c" ? words.slice(at + 1, at + 2) : [];
  });
}
