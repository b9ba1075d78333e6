import { z } from "zod";
import { jsonObject } from "../json.js";
import { listAt, type Table, tableAt, tomlTable } from "../toml.js";
import { normalName } from "./project.js";
import { forTests } from "./test-groups.js";

/** Pipenv also takes each of these as a key of its own, beside `markers`. */
const MARKER_KEYS = ["os_name", "sys_platform", "platform_system", "platform_machine", "python_version"];

const Details = z.looseObject({
  version: z.string().default("*"),
  extras: z.array(z.string()).default([]),
  markers: z.string().optional(),
  git: z.string().optional(),
  ref: z.string().optional(),
  subdirectory: z.string().optional(),
  file: z.string().optional(),
  path: z.string().optional(),
});
type Details = z.infer<typeof Details>;
const Source = z.object({ name: z.string().optional(), url: z.string() });

/** Pipenv's packages as the lines of a requirements file: the locked versions, and the ranges of any not locked. */
export function inPipfile(pipfileText: string, lockText: string): string[] {
  const pipfile = tomlTable(pipfileText) ?? {};
  const lock = jsonObject(lockText) ?? {};
  const packages = new Map<string, string[]>();
  const sections = [
    ...categoriesOf(pipfile, ["packages", "dev-packages"]),
    ...categoriesOf(lock, ["develop", "default"]),
  ];
  for (const [name, entry] of sections.flatMap(Object.entries))
    packages.set(normalName(name), requirementFor(name, entry));
  const sources = [...listAt(pipfile, "source"), ...listAt(lock, "_meta", "sources")];
  return [...indexLines(sources), ...[...packages.values()].flat()];
}

function categoriesOf(file: Table, usual: string[]): Table[] {
  return [...forTests(Object.keys(file)), ...usual].map((name) => tableAt(file, name));
}

/** Nothing for a folder or a file of the repository, which the install does not have. */
function requirementFor(name: string, entry: unknown): string[] {
  const details = Details.safeParse(typeof entry === "string" ? { version: entry } : entry).data;
  const version = details && versionOf(details);
  if (!details || version === undefined) return [];
  const extras = details.extras.length > 0 ? `[${details.extras.join(",")}]` : "";
  const conditions = MARKER_KEYS.filter((key) => details[key]).map((key) => `${key} ${details[key]}`);
  if (details.markers) conditions.push(conditions.length > 0 ? `(${details.markers})` : details.markers);
  const markers = conditions.length > 0 ? ` ; ${conditions.join(" and ")}` : "";
  return [`${name}${extras}${version}${markers}`];
}

function versionOf({ version, git, ref, subdirectory, file, path }: Details): string | undefined {
  if (git) {
    const revision = ref ? `@${ref}` : "";
    const folder = subdirectory ? `#subdirectory=${subdirectory}` : "";
    return ` @ git+${git.replace(/^git\+/, "")}${revision}${folder}`;
  }
  if (file) return /^https?:/.test(file) ? ` @ ${file}` : undefined;
  if (path) return undefined;
  if (version === "*") return "";
  return /^\d/.test(version) ? `==${version}` : version;
}

/** The source that Pipenv calls `pypi` is the one that uv uses anyway. */
function indexLines(sources: unknown[]): string[] {
  return sources
    .flatMap((source) => Source.safeParse(source).data ?? [])
    .filter(({ name }) => name !== "pypi")
    .map(({ url }) => `--extra-index-url ${url}`);
}
