import { posix } from "node:path";
import { INSIDE } from "../../domain/inside.js";
import { isRecord } from "../../domain/is-record.js";
import type { StatedService, StatedVariable } from "../../domain/stated.js";
import type { Snapshot } from "../../git/snapshot.js";
import { listAt, type Table, tableAt, valueAt } from "../../toolchains/toml.js";
import { listOf, textOf, valuesOf, variablesIn, yamlTable } from "../documents.js";
import type { Job } from "../job.js";
import { runtimeOfImage } from "../runtimes.js";
import { serviceOfContainer } from "../services.js";
import { type Action, runtimesOf, scriptOf, servicesOf } from "./actions.js";
import { type Contexts, evaluated, holds, namesSecret, PULL_REQUEST } from "./expressions.js";
import { cellsOf } from "./matrix.js";

/** Gitea and Forgejo read the same format. */
const WORKFLOW = /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/;
const ROUTINE_EVENT = /^(pull_request|push|merge_group)/;
const MOST_JOBS = 1000;
const MOST_STEPS = 200;

/** Where in the workflows we are. */
interface Scope {
  tree: Snapshot;
  /** The file being read, then those that led to it. */
  files: [string, ...string[]];
  contexts: Contexts;
}

/** Every cell of every job in the commit's GitHub Actions workflows. */
export async function githubJobs(tree: Snapshot): Promise<Job[]> {
  const jobs: Job[] = [];
  for (const path of [...tree.files.keys()].filter((file) => WORKFLOW.test(file))) {
    const workflow = yamlTable(await tree.read(path));
    const events = isRecord(workflow.on) ? Object.keys(workflow.on) : listOf(workflow.on).map(textOf);
    const isRoutine = events.some((event) => ROUTINE_EVENT.test(event));
    await addJobs(workflow, { tree, files: [path], contexts: PULL_REQUEST }, isRoutine, jobs);
  }
  return jobs;
}

async function addJobs(workflow: Table, outer: Scope, isRoutine: boolean, jobs: Job[]): Promise<void> {
  const inputs = {
    ...defaultsOf(tableAt(workflow, "on", "workflow_call")),
    ...tableAt(outer.contexts, "inputs"),
  };
  for (const [name, definition] of Object.entries(tableAt(workflow, "jobs"))) {
    const job = tableAt(definition);
    const given = { ...outer.contexts, inputs };
    for (const matrix of cellsOf(evaluated(valueAt(job, "strategy", "matrix"), given))) {
      if (jobs.length >= MOST_JOBS) return;
      const scope: Scope = { ...outer, contexts: { ...given, matrix } };
      const value = (key: string): unknown => evaluated(job[key], scope.contexts);
      const counts =
        isRoutine &&
        holds(job.if, scope.contexts) &&
        !value("continue-on-error") &&
        !/windows|macos/i.test(JSON.stringify(value("runs-on") ?? ""));
      const called = await calledFile([textOf(job.uses)], value("with"), scope);
      if (called) await addJobs(called.document, called.scope, counts, jobs);
      else jobs.push(await jobOf({ name, isRoutine: counts }, job, workflow, scope));
    }
  }
}

async function jobOf(
  heading: Pick<Job, "name" | "isRoutine">,
  definition: Table,
  workflow: Table,
  outer: Scope,
): Promise<Job> {
  const [source] = outer.files;
  const job: Job = {
    ...heading,
    source,
    variables: [],
    secrets: [],
    runtimes: [],
    services: [],
    scripts: [],
  };
  const ports = Object.entries(tableAt(definition, "services")).map(([name, service]) => [
    name,
    { ports: Object.fromEntries(listAt(service, "ports").map(portPair)) },
  ]);
  let scope: Scope = {
    ...outer,
    contexts: { ...outer.contexts, job: { services: Object.fromEntries(ports) } },
  };
  for (const holder of [workflow, definition, definition.container]) {
    const variables = variablesOf(holder, scope, job);
    job.variables.push(...variables);
    scope = withVariables(scope, variables);
  }
  const container = evaluated(definition.container, scope.contexts);
  const image = textOf(valueAt(container, "image") ?? container);
  job.runtimes.push(...runtimeOfImage(image, source));
  job.services.push(...containersOf(evaluated(definition.services, scope.contexts), image !== "", source));
  const defaults = { ...tableAt(workflow, "defaults", "run"), ...tableAt(definition, "defaults", "run") };
  await addSteps(listAt(definition, "steps"), defaults, [], scope, job);
  return job;
}

/** `job.services.NAME.ports` gives the host's port for a container's. Where GitHub would draw one, ours is the same. */
function portPair(mapping: unknown): [string, string] {
  const [inner = "", outer = inner] = textOf(mapping)
    .replace(/\/\w+$/, "")
    .split(":")
    .reverse();
  return [inner, outer];
}

/** A job that runs in a container reaches a service by name, and any other by the port that it publishes. */
function containersOf(services: unknown, isInContainer: boolean, source: string): StatedService[] {
  return Object.entries(tableAt(services)).flatMap(([name, service]) =>
    serviceOfContainer({
      image: textOf(valueAt(service, "image") ?? service),
      variables: valuesOf(variablesIn(tableAt(service, "env"), source)),
      ports: isInContainer ? [] : listAt(service, "ports").map(textOf),
      host: isInContainer ? name : undefined,
      source,
    }),
  );
}

async function addSteps(
  steps: unknown[],
  defaults: Table,
  inherited: StatedVariable[],
  outer: Scope,
  job: Job,
): Promise<void> {
  const [source] = outer.files;
  for (const step of steps.filter(isRecord)) {
    if (job.scripts.length >= MOST_STEPS) return;
    if (!holds(step.if, outer.contexts)) continue;
    const variables = [...inherited, ...variablesOf(step, outer, job)];
    const scope = withVariables(outer, variables);
    const value = (key: string): unknown => evaluated(step[key] ?? defaults[key], scope.contexts);
    const uses = textOf(step.uses);
    const manifests = ["action.yml", "action.yaml"].map((name) => `${uses}/${name}`);
    const local = await calledFile(manifests, value("with"), scope);
    if (local) {
      const { contexts } = local.scope;
      const inputs = { ...defaultsOf(local.document), ...tableAt(contexts, "inputs") };
      const github = { ...tableAt(contexts, "github"), action_path: posix.join(INSIDE.workspace, uses) };
      const inner = { ...local.scope, contexts: { ...contexts, inputs, github } };
      await addSteps(listAt(local.document, "runs", "steps"), {}, variables, inner, job);
      continue;
    }
    const [name = "", ref = ""] = uses.toLowerCase().split("@");
    const action: Action = {
      name,
      ref,
      inputs: valuesOf(variablesIn(tableAt(value("with")), source)),
      source,
    };
    job.runtimes.unshift(...(await runtimesOf(action, scope.tree)));
    job.services.push(...servicesOf(action));
    if (!/^(|(ba|z)?sh\b.*)$/.test(textOf(value("shell")))) continue;
    job.scripts.push({
      name: textOf(value("name")),
      source,
      text: uses ? scriptOf(action) : textOf(value("run")),
      cwd: textOf(value("working-directory")) || ".",
      variables,
      usesSecrets: namesSecret(step.run),
    });
  }
}

/** A reusable workflow or a composite action of this repository. One of another repository cannot be read. */
async function calledFile(
  references: string[],
  inputs: unknown,
  { tree, files, contexts }: Scope,
): Promise<{ document: Table; scope: Scope } | undefined> {
  const path = references
    .filter((reference) => reference.startsWith("./"))
    .map((reference) => posix.normalize(reference))
    .find((file) => tree.files.has(file) && !files.includes(file));
  if (path === undefined) return undefined;
  return {
    document: yamlTable(await tree.read(path)),
    scope: { tree, files: [path, ...files], contexts: { ...contexts, inputs: tableAt(inputs) } },
  };
}

function defaultsOf(declaration: Table): Table {
  const inputs = Object.entries(tableAt(declaration, "inputs"));
  return Object.fromEntries(inputs.map(([name, input]) => [name, valueAt(input, "default") ?? null]));
}

/** A variable that only a real run could fill is left unset, and the job notes it if it is a secret. */
function variablesOf(holder: unknown, { contexts, files }: Scope, job: Job): StatedVariable[] {
  const written = tableAt(holder, "env");
  const all = variablesIn(tableAt(evaluated(valueAt(holder, "env"), contexts)), files[0]);
  const unknown = all.filter(({ name, value }) => value === "" && written[name] !== "");
  job.secrets.push(...unknown.map(({ name }) => name).filter((name) => namesSecret(written[name])));
  return all.filter((variable) => !unknown.includes(variable));
}

function withVariables(scope: Scope, variables: StatedVariable[]): Scope {
  const env = { ...tableAt(scope.contexts, "env"), ...valuesOf(variables) };
  return { ...scope, contexts: { ...scope.contexts, env } };
}
