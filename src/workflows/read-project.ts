import { posix } from "node:path";
import type {
  Stated,
  StatedCommand,
  StatedRuntime,
  StatedService,
  StatedStep,
  StatedVariable,
} from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { isCode } from "../toolchains/file-kinds.js";
import { foldersAbove } from "../toolchains/folders.js";
import { toolchains } from "../toolchains/registry.js";
import { type Choice, callChooser, PREVIEW } from "./choose.js";
import { developersServers } from "./compose.js";
import { exampleVariables } from "./env-files.js";
import { type Run, runsByHand, runsInCi } from "./runs.js";
import { runtimesInFolders } from "./runtimes.js";
import { completed, distinctServices, isSameServer, servicesInUrls } from "./services.js";
import type { Purpose } from "./shell/purposes.js";
import { type Call, UNKNOWN } from "./shell/shell.js";
import { isPassedOn, stepOf } from "./steps.js";

const MOST_SAMPLES = 1000;
const ARRANGES_FILES = /(^|(\|\||&&) )(mkdir|rm|rmdir|cp|mv|ln|touch|chmod|find|sed|cat|echo|printf) /;

/** What a commit states about the tests in `testPaths`, or about all its tests when none is named. */
export async function readProject(tree: Snapshot, testPaths: string[] = []): Promise<Stated> {
  const paths = testPaths.length > 0 ? testPaths : someTests(tree);
  const folders = [...new Set([...paths.flatMap(foldersAbove), "."])].sort((a, b) => b.length - a.length);
  const runs = await runsInCi(tree);
  const inCi = callChooser(runs, tree)(paths);
  const isSilent = inCi.length === 0;
  const choices = isSilent ? callChooser(await runsByHand(folders, tree), tree)(paths) : inCi;

  const secrets = choices.flatMap(({ run }) => run.job.secrets);
  const examples = (await exampleVariables(folders, tree)).filter(
    ({ name }) => isSilent || secrets.includes(name),
  );
  const variables = firstOfEach(
    [...choices.flatMap(variablesOf), ...examples].filter(isPassedOn),
    ({ name }) => name,
  );
  const started = choices.flatMap(({ run }) => run.services);
  const servers = isSilent && started.length === 0 ? await developersServers(folders, tree) : started;

  const before = (purpose: Purpose): Call[] =>
    choices.flatMap(callsBefore).filter((call) => call.purpose === purpose);
  const stepsOf = (calls: Call[]): StatedStep[] =>
    firstOfEach(
      calls.flatMap((call) => stepOf(call, variables, tree)),
      ({ command, cwd }) => `${cwd}\0${command}`,
    );
  const runtimes = [
    ...choices.flatMap(({ run }) => run.job.runtimes),
    ...runtimesBeside(choices, runs),
    ...(await runtimesInFolders(folders, tree)),
  ];
  return {
    runtimes: firstOfEach(runtimes, ({ name, version }) => `${name} ${version}`),
    services: servicesFor(servers, variables, isSilent),
    packages: firstOfEach(before("packages").flatMap(packagesIn), ({ name }) => name),
    variables,
    installs: before("install").map(commandOf),
    steps: stepsOf(before("prepare")),
    fullSteps: stepsOf(
      choices.flatMap(callsBefore).filter(({ purpose }) => purpose === "prepare" || purpose === "build"),
    ),
    checks: stepsOf(choices.flatMap(callsBeside).filter(isCheck)),
    tests: choices.map(({ call }) => commandOf(call)),
    otherTests: [...new Set(choices.flatMap(({ run }) => run.steps.flat()))]
      .filter((call) => call.purpose === "test" && !choices.some((choice) => choice.call === call))
      .map(commandOf),
  };
}

/** Tells which jobs of CI run some tests. One that leaves the application running cannot be followed, and is left out. */
export async function runFinder(tree: Snapshot): Promise<(tests: string[]) => Run[]> {
  const choose = callChooser(await runsInCi(tree), tree);
  return (tests) => choose(tests).flatMap(({ run }) => (run.leavesProcesses ? [] : run));
}

function someTests(tree: Snapshot): string[] {
  return oneOfEachFolder(
    [...tree.files.keys()].filter(
      (path) => isCode(path) && toolchains.some((one) => one.roleOf(path) === "test"),
    ),
  );
}

/** And of each language. */
export function oneOfEachFolder(paths: string[]): string[] {
  return firstOfEach(paths, (path) => `${posix.dirname(path)} ${posix.extname(path)}`).slice(0, MOST_SAMPLES);
}

function callsBefore({ run, call }: Choice): Call[] {
  const calls = run.steps.flat();
  return calls.slice(0, calls.indexOf(call));
}

/** The rest of the project's own test command: of the script or target that CI starts, and not of CI's step. */
function callsBeside({ run, call }: Choice): Call[] {
  const [, command] = call.callers;
  const step = run.steps.find((calls) => calls.includes(call)) ?? [];
  return step.filter(({ callers }) => command !== undefined && callers[1] === command);
}

/** A step that can fail because of the code, and is no linter. */
function isCheck({ purpose, text }: Call): boolean {
  return ["types", "build", "prepare"].includes(purpose) && !ARRANGES_FILES.test(text);
}

/** Those that a script of package.json sets stay with the command that JavaScript's toolchain takes from it. */
function variablesOf({ call }: Choice): StatedVariable[] {
  return [...call.variables.values()]
    .filter(({ isExported, source }) => isExported && !source.endsWith("package.json"))
    .flatMap(({ name, value, source }) => {
      if (!/^RUST(DOC)?FLAGS$/.test(name)) return { name, value, source };
      // Warnings differ between compilers, and are for a linter to judge.
      const rest = value.replace(/(-D|--deny)[ =]?warnings/g, "").trim();
      return rest === "" ? [] : { name, value: rest, source };
    });
}

/** The other versions with which CI makes the same call, newest first. */
function runtimesBeside(choices: Choice[], runs: Run[]): StatedRuntime[] {
  const isChosen = ({ purpose, words, cwd }: Call): boolean =>
    purpose === "test" && choices.some(({ call }) => call.words[0] === words[0] && call.cwd === cwd);
  return runs
    .filter(({ job, steps }) => job.isRoutine && steps.flat().some(isChosen))
    .flatMap(({ job }) => job.runtimes)
    .filter(({ version }) => !PREVIEW.test(version))
    .sort((a, b) => b.version.localeCompare(a.version, "en", { numeric: true }));
}

/** Without CI, the address that the tests are given outranks the compose file, which is there for development. */
function servicesFor(
  servers: StatedService[],
  variables: StatedVariable[],
  isSilent: boolean,
): StatedService[] {
  const addressed = servicesInUrls(variables);
  const known = servers.map((server) => {
    const address = addressed.find((one) => isSameServer(one, server));
    if (!address) return server;
    return isSilent ? { ...completed(address, server), kind: server.kind } : completed(server, address);
  });
  const others = addressed.filter(
    (address) => isSilent && !servers.some((one) => isSameServer(one, address)),
  );
  return distinctServices([...known, ...others]);
}

function packagesIn({ words, source }: Call): { name: string; source: string }[] {
  const at = words.findIndex((word) => word === "install" || word === "add");
  const names = at < 0 || !/^(apt|apk)/.test(words[0] ?? "") ? [] : words.slice(at + 1);
  return names.filter((name) => /^[a-z][\w.+-]*$/.test(name)).map((name) => ({ name, source }));
}

/** A word that only running the job would tell is left empty. */
function commandOf({ words, cwd, source }: Call): StatedCommand {
  return { words: words.map((word) => (word.includes(UNKNOWN) ? "" : word)), cwd, source };
}

function firstOfEach<Item>(items: Item[], keyOf: (item: Item) => string): Item[] {
  const first = new Map<string, Item>();
  for (const item of items) if (!first.has(keyOf(item))) first.set(keyOf(item), item);
  return [...first.values()];
}
