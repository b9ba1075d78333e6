import { basename, dirname } from "node:path";
import { parse } from "yaml";
import { InputError, messageOf } from "../../domain/errors.js";
import { isRecord } from "../../domain/is-record.js";
import { hasKeys } from "../../formats/files/json.js";
import { Source } from "../../formats/files/source.js";
import { ARTIFACT, DATA_FILE, DROPPED_FILE, type RealSweManifest } from "./schema.js";

type Kind = keyof typeof ARTIFACT;

/** One data file, with the manifest that speaks of it. */
export interface RealSwePart {
  kind: Kind;
  data: Source;
  manifest: RealSweManifest | undefined;
}

/** Deep enough for the styles in a checkout of RealSWE. */
const DEEPEST = 4;
const MANIFEST = "manifest.yaml";
const TELLING_KEY: Record<Kind, string> = {
  families: "restructured_fields",
  style: "rephrased_fields",
  benchmark: "composition",
};
const KINDS = Object.keys(ARTIFACT) as Kind[];

/** The RealSWE files that `source` is or holds, told by their content. */
export async function findParts(source: Source, depth = 0): Promise<RealSwePart[]> {
  const folder = source.isFolder ? source : Source.open(dirname(source.path));
  const manifest = await manifestIn(folder);
  const isWhole = source.isFolder || basename(source.path) === MANIFEST;
  const parts: RealSwePart[] = [];
  for (const data of isWhole ? dataFilesIn(folder, manifest) : [source]) {
    const row = await data.json();
    const kind = KINDS.find((one) => hasKeys(row, "instance_id", TELLING_KEY[one]));
    const isDescribed = manifest?.data_file === basename(data.path);
    if (kind) parts.push({ kind, data, manifest: isDescribed ? manifest : undefined });
  }
  const folders = depth < DEEPEST ? source.children().filter((child) => child.isFolder) : [];
  for (const child of folders) parts.push(...(await findParts(child, depth + 1)));
  return parts;
}

function dataFilesIn(folder: Source, manifest: RealSweManifest | undefined): Source[] {
  const names = new Set<string>([...Object.values(DATA_FILE), DROPPED_FILE]);
  if (typeof manifest?.data_file === "string") names.add(basename(manifest.data_file));
  return [...names].flatMap((name) => folder.find(name) ?? []);
}

async function manifestIn(folder: Source): Promise<RealSweManifest | undefined> {
  const file = folder.find(MANIFEST);
  const content = await file?.content();
  if (!file || content?.kind !== "text" || !content.text.includes("realswe_")) return undefined;
  try {
    const manifest: unknown = parse(content.text);
    return isRecord(manifest) ? manifest : undefined;
  } catch (error) {
    throw new InputError(`Cannot read ${file.name}: ${messageOf(error)}`, "Mend the file, or copy it again.");
  }
}
