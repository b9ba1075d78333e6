import { basename, dirname } from "node:path";
import { z } from "zod";
import { counted } from "../../../domain/figures.js";
import { isRecord } from "../../../domain/is-record.js";
import { hasKeys, shaped } from "../../../formats/files/json.js";
import { Source } from "../../../formats/files/source.js";
import { info, type Notice, warning } from "../../../formats/notice.js";
import { chooseAmong } from "../../../formats/results/choice.js";
import type { Entry, Reading, ReadTrial, ResultsReader } from "../../../formats/results/reader.js";
import { known } from "../../../formats/results/reader.js";
import { someOf } from "../../../formats/wording.js";
import {
  detailedTrials,
  InstanceDetails,
  percentClaim,
  readMetadata,
  submissionLabels,
} from "./submission.js";

const SPLIT_SIZES = new Map([
  ["verified", 500],
  ["bash-only", 500],
  ["lite", 300],
  ["multilingual", 300],
  ["multimodal", 517],
  ["test", 2294],
]);

/** Whose projects SWE-bench's own tasks come from, in the splits that other benchmarks have copied the names of. */
const OWN_TASK =
  /^(astropy|django|matplotlib|mwaskom|pallets|psf|pydata|pylint-dev|pytest-dev|scikit-learn|sphinx-doc|sympy)__/;

const Ids = z.array(z.string()).optional();
const Lists = z
  .object({ resolved: Ids, resolved_ids: Ids, total_instances: z.number().int().nonnegative().optional() })
  .catchall(z.unknown());
type Lists = z.infer<typeof Lists>;

const NOT_TASKS = ["unstopped_containers", "unremoved_images"];

/** A checkout of SWE-bench's `experiments`, one split in it, one submission, or a submission's results file. */
export const swebenchExperiments: ResultsReader = {
  format: "SWE-bench experiments",

  async recognises(source) {
    if (source.isFolder) return isSubmission(source) || isSplit(source) || splitsIn(source).length > 0;
    const document = await source.json();
    if (hasKeys(document, "resolved")) return Array.isArray(document.resolved);
    return isRecord(document) && hasKeys(Object.values(document)[0], "resolved", "api_calls");
  },

  async read(source, options) {
    if (!source.isFolder) {
      const parent = dirname(source.path);
      const folder = Source.open(basename(parent) === "results" ? dirname(parent) : parent);
      return { entries: [await entryOf(folder, source, resultsFileOf(folder)?.path === source.path)] };
    }
    if (isSubmission(source)) return readSubmissions([source]);
    const splits = isSplit(source) ? [] : splitsIn(source);
    const offered = splits.map(({ path }) => basename(path));
    const name = chooseAmong({
      kind: "split",
      place: source.name,
      offered,
      wanted: options.split,
      usual: "verified",
    });
    const split = splits.find(({ path }) => basename(path) === name) ?? source;
    const reading = await readSubmissions(split.children().filter(({ isFolder }) => isFolder));
    if (splits.length > 1) {
      reading.notices?.push(info(`Read ${split.name}. --split chooses another split.`));
    }
    return reading;
  },
};

function resultsFileOf(folder: Source): Source | undefined {
  return folder.find("per_instance_details.json") ?? folder.find("results", "results.json");
}

function metadataFileOf(folder: Source): Source | undefined {
  return folder.find("metadata.yaml") ?? folder.find("metadata.yml");
}

function isSubmission(folder: Source): boolean {
  const marked = /^\d{8}_/.test(basename(folder.path)) || metadataFileOf(folder) !== undefined;
  return marked && resultsFileOf(folder) !== undefined;
}

function isSplit(folder: Source): boolean {
  return SPLIT_SIZES.has(basename(folder.path)) && folder.children().some(isSubmission);
}

function splitsIn(folder: Source): Source[] {
  const evaluation = folder.find("evaluation") ?? folder;
  return [...SPLIT_SIZES.keys()].flatMap((name) => evaluation.find(name) ?? []).filter(isSplit);
}

async function readSubmissions(folders: Source[]): Promise<Reading> {
  const entries: Entry[] = [];
  const bare: string[] = [];
  for (const folder of folders) {
    const file = resultsFileOf(folder);
    if (file && !(await isTotalOnly(file))) entries.push(await entryOf(folder, file, true));
    else bare.push(folder.name);
  }
  const message = `Left out ${counted(bare.length, "submission")} with no results by instance: ${someOf(bare)}.`;
  const notices: Notice[] = bare.length > 0 ? [warning(message)] : [];
  return { entries, notices };
}

/** A file that was copied out of its submission's folder is named for itself. */
async function entryOf(folder: Source, file: Source, inPlace: boolean): Promise<Entry> {
  const metadataFile = inPlace ? metadataFileOf(folder) : undefined;
  const { info, tags } = await readMetadata(metadataFile);
  const name = inPlace ? basename(folder.path) : file.stem;
  const labels = { folder: name, title: info.name, models: tags.model, attempts: tags.system?.attempts };
  const entry = {
    system: { name, ...submissionLabels(labels), ...known({ harness: tags.agent }) },
    file: file.name,
    claim: percentClaim(info.resolved, metadataFile?.name ?? ""),
  };
  const document = await file.json();
  const split = basename(inPlace ? dirname(folder.path) : folder.path);
  const failsRestOf = { split, size: SPLIT_SIZES.get(split) };
  if (hasKeys(document, "resolved") || hasKeys(document, "resolved_ids")) {
    const lists = shaped(Lists, document, file.name);
    const trials = listedTrials(lists, file.name);
    const size = ownSize(lists, trials);
    if (size === undefined) return { ...entry, trials, failsRestOf };
    return { ...entry, trials, ...(trials.length < size && { failsRestOf: { split, size } }) };
  }
  const trials = detailedTrials(shaped(InstanceDetails, document, file.name), file.name);
  return { ...entry, trials, ...(omitsFailures(trials, entry.claim, failsRestOf.size) && { failsRestOf }) };
}

/** How many tasks there are by the file's own account, which outranks its folder's name. */
function ownSize(lists: Lists, trials: ReadTrial[]): number | undefined {
  const listsFailures = ["unresolved", "unresolved_ids", "submitted_ids"].some((key) => key in lists);
  const isAnotherBenchmark = listsFailures && !trials.some(({ task }) => OWN_TASK.test(task));
  return lists.total_instances ?? (isAnotherBenchmark ? trials.length : undefined);
}

/** The details lack some instances, and the entry's own score counts those as failed. */
function omitsFailures(trials: ReadTrial[], claim: Entry["claim"], size = 0): boolean {
  if (!claim || trials.length >= size) return false;
  return Math.abs(trials.filter(({ resolved }) => resolved).length / size - claim.rate) <= claim.tolerance;
}

/** Some submissions, such as those to the multimodal split, publish a count and no instances. */
async function isTotalOnly(file: Source): Promise<boolean> {
  const document = await file.json();
  return hasKeys(document, "resolved") && typeof document.resolved === "number";
}

/** The leaderboard counts every instance outside `resolved` as failed, whatever other list it stands in. */
function listedTrials(lists: Lists, place: string): ReadTrial[] {
  const resolved = new Set(lists.resolved ?? lists.resolved_ids);
  const named = Object.entries(lists).flatMap(([key, list]) =>
    Array.isArray(list) && !NOT_TASKS.includes(key) ? list : [],
  );
  return [...new Set(named)]
    .filter((task) => typeof task === "string")
    .map((task) => ({ task, place, resolved: resolved.has(task) }));
}
