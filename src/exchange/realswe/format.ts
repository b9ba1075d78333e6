import { basename } from "node:path";
import { InputError } from "../../domain/errors.js";
import { FIELDS_OF, presentFields } from "../../domain/family.js";
import { counted } from "../../domain/figures.js";
import type { Mix } from "../../domain/mix.js";
import type { Source } from "../../formats/files/source.js";
import type { Member } from "../../project/project.js";
import { Catalogue, requestOf } from "../../requests/catalogue.js";
import { OWN_SOURCE } from "../../requests/variants/deal.js";
import { isTaken, mixVariant } from "../../requests/variants/variant.js";
import type { Counts, ExchangeFormat, ExportSelection } from "../format.js";
import { writeFiles } from "../portable/files.js";
import { refuseSelection } from "../selection.js";
import { findParts } from "./find.js";
import { readRealSwe } from "./read.js";
import type { Benchmark, Collection, SourcedFamily } from "./schema.js";
import { realSweFiles } from "./write.js";

export const realSwe: ExchangeFormat = {
  name: "realswe",
  export: exportFamilies,
  importer: { recognises: async (source) => (await findParts(source)).length > 0, read: importFamilies },
};

function familiesOf({ store, repository }: Member, catalogue: Catalogue): SourcedFamily[] {
  return catalogue.all().map((family) => {
    const task = store.tasks.get(family.id);
    const origin = family.origin ?? {
      repository: basename(repository.root),
      base: task?.base ?? "",
      source: OWN_SOURCE,
      image: task?.recipe.image ?? null,
      interfaceNote: task?.interfaceNote ?? null,
    };
    return { ...family, origin };
  });
}

/** The mix with its requests written out. */
function benchmarkOf(mix: Mix, families: SourcedFamily[]): Benchmark {
  if (mix.imported) return { ...mix, imported: mix.imported };
  const variant = mixVariant(mix);
  const benchmark: Benchmark = { ...mix, assigned: {}, imported: {} };
  for (const family of families) {
    const request = requestOf(variant, family, undefined);
    const chosen = variant.choose(family);
    if (typeof request === "string" || typeof chosen === "string") continue;
    benchmark.assigned[family.id] = chosen.join("");
    benchmark.imported[family.id] = { type: family.type, text: request.text, origin: family.origin };
  }
  return benchmark;
}

function countsOf({ families, styles, benchmarks }: Collection): Counts {
  return { family: families.length, style: styles.length, benchmark: benchmarks.length };
}

async function exportFamilies(project: Member, path: string, selection: ExportSelection): Promise<Counts> {
  refuseSelection("realswe", selection, "tasks", "requests", "agents");
  const { store } = project;
  const catalogue = new Catalogue(store);
  const families = familiesOf(project, catalogue);
  const collection = {
    families,
    styles: store.styles.all(),
    benchmarks: catalogue
      .mixes()
      .map((mix) => benchmarkOf(mix, families))
      .filter(({ imported }) => Object.keys(imported).length > 0),
    manifests: Object.fromEntries(store.manifests.all().map(({ id, content }) => [id, content])),
  };
  if (families.length + collection.benchmarks.length === 0)
    throw new InputError("There is no request family to export.", "Run `mergerate mine` first.");
  await writeFiles(path, realSweFiles(collection));
  for (const message of refusals(collection)) project.emit({ type: "notice", level: "warning", message });
  return countsOf(collection);
}

/** What RealSWE's own tool is stricter about than we are. */
function refusals({ families, styles }: Collection): string[] {
  const kept = families.filter((family) => !family.excluded);
  const thin = kept.filter(({ type, fields }) => presentFields(fields).length < FIELDS_OF[type].length);
  const [type, otherType] = new Set(kept.map((family) => family.type));
  const messages: string[] = [];
  if (type && !otherType)
    messages.push(`Every family is a ${type}, and RealSWE constructs only from a set with both types.`);
  if (thin.length > 0)
    messages.push(
      `A field is absent from ${counted(thin.length, "family", "families")}, and RealSWE refuses a composition that names it.`,
    );
  for (const { name } of styles) {
    if (kept.some(({ styled }) => !styled[name]))
      messages.push(`The style ${name} does not cover every family, so RealSWE takes it as incomplete.`);
  }
  return messages;
}

async function importFamilies(project: Member, source: Source): Promise<Counts> {
  const { store } = project;
  const collection = await readRealSwe(await findParts(source), familiesOf(project, new Catalogue(store)));
  store.transaction(() => {
    for (const family of collection.families) store.families.put(family);
    for (const style of collection.styles) store.styles.put(style);
    for (const [id, content] of Object.entries(collection.manifests)) store.manifests.put({ id, content });
    for (const benchmark of collection.benchmarks) store.mixes.put(mixOf(benchmark, collection.families));
  });
  const waiting = collection.families.filter(({ id }) => !store.tasks.get(id)).length;
  if (waiting > 0) {
    const message = `RealSWE's files hold no tests, and ${counted(waiting, "family has", "families have")} no task here yet. Import the tasks with the same ids to run them.`;
    project.emit({ type: "notice", level: "info", message });
  }
  return countsOf(collection);
}

/** A benchmark that follows from its families needs no texts of its own, and so can take in later families. */
function mixOf(benchmark: Benchmark, families: SourcedFamily[]): Mix {
  const { imported, name, ...dealt } = benchmark;
  const mix = { ...dealt, name: isTaken(name) ? `realswe-${name}` : name };
  const composed = benchmarkOf(mix, families).imported;
  const follows =
    mix.seed !== "" && Object.entries(imported).every(([id, { text }]) => composed[id]?.text === text);
  return follows ? mix : { ...mix, imported };
}
