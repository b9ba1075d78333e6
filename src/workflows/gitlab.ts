import picomatch from "picomatch";
import type { CollectionTag } from "yaml";
import { INSIDE } from "../domain/inside.js";
import { isRecord } from "../domain/is-record.js";
import type { StatedService, StatedVariable } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { listAt, type Table, tableAt, valueAt } from "../toolchains/toml.js";
import { interpolated, listOf, merged, textOf, valuesOf, withReferences, yamlTable } from "./documents.js";
import { combinations, type Job } from "./job.js";
import { runtimeOfImage } from "./runtimes.js";
import { serviceOfContainer } from "./services.js";

const PIPELINE = ".gitlab-ci.yml";
const INHERITED = ["image", "services", "before_script"];
const KEYWORDS = [
  ...INHERITED,
  "default",
  "include",
  "stages",
  "variables",
  "workflow",
  "cache",
  "after_script",
];
/** GitLab's own limit on `extends` and `!reference`. */
const DEEPEST = 11;
const MOST_REFERENCES = 1000;

const REFERENCE: CollectionTag = {
  tag: "!reference",
  collection: "seq",
  resolve: (path) => ({ "!reference": path.toJSON() }),
};

interface Pipeline {
  entries: Table;
  /** The file in which each entry was last defined. */
  sources: Map<string, string>;
}

/** Every cell of every job in the commit's GitLab pipeline. */
export async function gitlabJobs(tree: Snapshot): Promise<Job[]> {
  const pipeline: Pipeline = { entries: {}, sources: new Map() };
  await include(PIPELINE, tree, pipeline, new Set());
  const { entries, sources } = pipeline;
  const defaults = {
    ...Object.fromEntries(INHERITED.map((key) => [key, entries[key]])),
    ...tableAt(entries, "default"),
  };
  const shared = variablesOf(entries, sources.get("variables") ?? PIPELINE);
  return Object.keys(entries)
    .filter((name) => !name.startsWith(".") && !KEYWORDS.includes(name))
    .flatMap((name) => {
      const own = extended(name, entries);
      const inherited = Object.entries(defaults).filter(([key]) => inherits(own, "default", key));
      const job = tableAt(dereferenced({ ...Object.fromEntries(inherited), ...own }, entries));
      const source = sources.get(name) ?? PIPELINE;
      const outer = shared.filter((variable) => inherits(own, "variables", variable.name));
      return cellsOf(job).map((cell) =>
        jobOf(name, job, source, [
          ...outer,
          ...variablesOf(job, source),
          ...variablesOf({ variables: cell }, source),
        ]),
      );
    });
}

/** Only files of this repository can be read. What a file says outranks what it includes. */
async function include(path: string, tree: Snapshot, pipeline: Pipeline, seen: Set<string>): Promise<void> {
  if (seen.has(path)) return;
  seen.add(path);
  // A file that takes inputs declares them in a document of its own, before the jobs.
  const document = yamlTable((await tree.read(path))?.split(/^---\s*$/m).at(-1), [REFERENCE]);
  const patterns = listOf(document.include).map((entry) => textOf(valueAt(entry, "local") ?? entry));
  for (const pattern of patterns.map((text) => text.replace(/^\.?\//, "")).filter(Boolean)) {
    const isIncluded = picomatch(pattern.replace(/\*\*(?!\/)/g, "**/*"), { dot: true });
    for (const file of [...tree.files.keys()].filter((one) => isIncluded(one)))
      await include(file, tree, pipeline, seen);
  }
  pipeline.entries = merged(pipeline.entries, document);
  for (const name of Object.keys(document)) pipeline.sources.set(name, path);
}

function extended(name: string, entries: Table, children: string[] = []): Table {
  if (children.includes(name) || children.length > DEEPEST) return {};
  const own = tableAt(entries, name);
  const parents = listOf(own.extends).map((parent) => extended(textOf(parent), entries, [...children, name]));
  return [...parents, own].reduce(merged, {});
}

function dereferenced(value: unknown, entries: Table, allowance = { left: MOST_REFERENCES }): unknown {
  if (Array.isArray(value)) return value.map((item) => dereferenced(item, entries, allowance));
  if (!isRecord(value)) return value;
  const [name, ...keys] = listAt(value, "!reference").map(textOf);
  if (name !== undefined)
    return allowance.left-- > 0
      ? dereferenced(valueAt(extended(name, entries), ...keys), entries, allowance)
      : null;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, dereferenced(item, entries, allowance)]),
  );
}

function inherits(job: Table, kind: "default" | "variables", name: string): boolean {
  const rule = valueAt(job, "inherit", kind);
  return Array.isArray(rule) ? rule.includes(name) : rule !== false;
}

function cellsOf(job: Table): Table[] {
  const cells = listAt(job, "parallel", "matrix").flatMap((entry) =>
    combinations(Object.entries(tableAt(entry)).map(([name, values]) => [name, listOf(values)])),
  );
  return cells.length > 0 ? cells : [{}];
}

function variablesOf(holder: unknown, source: string): StatedVariable[] {
  return Object.entries(tableAt(holder, "variables")).map(([name, value]) => ({
    name,
    value: textOf(valueAt(value, "value") ?? value),
    source,
  }));
}

function jobOf(name: string, job: Table, source: string, written: StatedVariable[]): Job {
  const last = new Map(written.map((variable) => [variable.name, variable]));
  const all = withReferences([...last.values()], { CI_PROJECT_DIR: INSIDE.workspace });
  // A value that comes from the project's settings is as good as a secret.
  const unknown = all.filter((variable) => variable.value === "" && last.get(variable.name)?.value !== "");
  const values = valuesOf(all);
  const lines = listOf([job.before_script, job.script]).map(textOf);
  return {
    name,
    source,
    isRoutine: job.allow_failure !== true && job.when !== "manual" && job.environment === undefined,
    variables: all.filter((variable) => !unknown.includes(variable)),
    secrets: unknown.map((variable) => variable.name),
    runtimes: runtimeOfImage(imageOf(job.image, values), source),
    services: listOf(job.services).flatMap((service) => serviceOf(service, values, source)),
    // One shell runs them all, so a `cd` or an `export` lasts.
    scripts: [{ name: "", source, text: lines.join("\n"), cwd: ".", variables: [] }],
  };
}

function imageOf(entry: unknown, values: Record<string, string>): string {
  return interpolated(textOf(valueAt(entry, "name") ?? entry), values);
}

/** A service gets the job's variables, and is reached by its alias or else by its image's name. */
function serviceOf(entry: unknown, values: Record<string, string>, source: string): StatedService[] {
  const image = imageOf(entry, values).replace(/^\/+/, "");
  const [alias] = textOf(valueAt(entry, "alias")).split(/[, ]+/);
  return serviceOfContainer({
    image,
    variables: { ...values, ...valuesOf(withReferences(variablesOf(entry, source), values)) },
    ports: [],
    host: alias || image.replace(/[:@][^/]*$/, "").replaceAll("/", "-"),
    source,
  });
}
