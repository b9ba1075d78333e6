import { INSIDE } from "../domain/inside.js";
import type { StatedService } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { variablesIn } from "./documents.js";
import { githubJobs } from "./github/jobs.js";
import { gitlabJobs } from "./gitlab.js";
import type { Job } from "./job.js";
import { follow } from "./shell/follow.js";
import { type Allowance, type Call, exportAll, pathFrom, type Shell } from "./shell/shell.js";

/** What a job would do, as far as reading can tell. */
export interface Run {
  job: Job;
  /** The calls of each of its scripts. */
  steps: Call[][];
  /** Those that it declares, and those that its commands start. */
  services: StatedService[];
  /** It starts a program in the background, such as the application, which its tests would miss here. */
  leavesProcesses: boolean;
}

/** For all the cells of a job together. */
const MOST_COMMANDS = 20_000;
const NAMED_AS_TESTS =
  /^((run|execute)[ _-]?(the )?(\w+ )?|(unit|integration|e2e)[ _-])?tests?( suite| with .*)?$/i;
const FOUND_BY_LISTING = /\.ya?ml$|package\.json$/;
/** Scripts read these, and we give none of them to tests. */
const AMBIENT = {
  CI: "true",
  RUNNER_TEMP: "/tmp",
  GITHUB_WORKSPACE: INSIDE.workspace,
  CI_PROJECT_DIR: INSIDE.workspace,
};

/** The last reading, with the blob of every path that it asked about. */
let last: { runs: Run[]; listed: string; asked: Map<string, string | undefined> } | undefined;

/** Neighbouring commits nearly always have the same CI, so it is read again only if a file that counted has changed. */
export async function runsInCi(tree: Snapshot): Promise<Run[]> {
  const blobOf = (path: string): string | undefined => tree.files.get(path)?.blob;
  const listed = [...tree.files.keys()].filter((path) => FOUND_BY_LISTING.test(path)).join("\0");
  if (last?.listed === listed && [...last.asked].every(([path, blob]) => blobOf(path) === blob))
    return last.runs;
  const asked = new Map<string, string | undefined>();
  const files = Object.assign(new Map(tree.files), {
    has: (path: string): boolean => asked.set(path, blobOf(path)).get(path) !== undefined,
  });
  const read: Snapshot["read"] = async (path) => (files.has(path) ? tree.read(path) : undefined);
  const runs = await readRuns({ ...tree, files, read });
  last = { runs, listed, asked };
  return runs;
}

async function readRuns(tree: Snapshot): Promise<Run[]> {
  const runs: Run[] = [];
  const allowances = new Map<string, Allowance>();
  for (const job of [...(await githubJobs(tree)), ...(await gitlabJobs(tree))]) {
    const key = `${job.source} ${job.name}`;
    const allowance = allowances.get(key) ?? { commands: MOST_COMMANDS };
    allowances.set(key, allowance);
    runs.push(await runOf(job, tree, allowance));
  }
  return runs;
}

/** What a developer would type in each of these folders, for a project whose CI we cannot read. */
export async function runsByHand(
  folders: string[],
  tree: Snapshot,
  commands = ["make test", "make tests", "make check"],
): Promise<Run[]> {
  const jobs = folders.flatMap((cwd) =>
    commands.map((text): Job => {
      const scripts = [{ name: "", source: "", text, cwd, variables: [] }];
      return {
        name: "",
        source: "",
        isRoutine: true,
        variables: [],
        secrets: [],
        runtimes: [],
        services: [],
        scripts,
      };
    }),
  );
  const runs = await Promise.all(jobs.map((job) => runOf(job, tree, { commands: MOST_COMMANDS })));
  // A command that no file of the project explains is our own guess.
  return runs.filter(({ steps }) => steps.flat().every(({ source }) => source !== ""));
}

async function runOf(job: Job, tree: Snapshot, allowance: Allowance): Promise<Run> {
  const shared: Shell["job"] = {
    variables: [],
    services: [...job.services],
    leavesProcesses: false,
    allowance,
  };
  const steps: Call[][] = [];
  for (const { name, source, text, cwd, variables, usesSecrets } of job.scripts) {
    const ambient = variablesIn(AMBIENT, source).map(
      (one) => [one.name, { ...one, isExported: false }] as const,
    );
    const shell: Shell = {
      tree,
      source,
      cwd: pathFrom(".", cwd),
      variables: new Map(ambient),
      args: [],
      functions: new Map(),
      callers: [name],
      job: shared,
    };
    exportAll([...job.variables, ...shared.variables, ...variables], shell);
    const calls = withTestMarked(await follow(text, shell));
    steps.push(
      usesSecrets ? calls.filter(({ purpose }) => purpose === "test" || purpose === "install") : calls,
    );
  }
  return { job, steps, services: shared.services, leavesProcesses: shared.leavesProcesses };
}

/** Where a step or a script is called "Run tests" or the like and starts no runner that we know, it ends in another. */
function withTestMarked(calls: Call[]): Call[] {
  if (calls.some(({ purpose }) => purpose === "test")) return calls;
  const last = calls.findLast(({ purpose }) => purpose === "prepare");
  const isTest = last?.callers.some((name) => NAMED_AS_TESTS.test(name));
  return calls.map((call) => (isTest && call === last ? { ...call, purpose: "test" } : call));
}
