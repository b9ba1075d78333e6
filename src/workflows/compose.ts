import { posix } from "node:path";
import { isRecord } from "../domain/is-record.js";
import type { StatedService, StatedVariable } from "../domain/stated.js";
import type { Snapshot } from "../git/snapshot.js";
import { listAt, type Table, tableAt, valueAt } from "../toolchains/toml.js";
import { interpolated, listOf, textOf, valuesOf, yamlTable } from "./documents.js";
import { exampleVariables, readEnvFile } from "./env-files.js";
import { serviceOfContainer } from "./services.js";

const USUAL_FILES = ["compose.yaml", "compose.yml", "docker-compose.yaml", "docker-compose.yml"];
const ANY_FILE = /^(docker-)?compose([.-][\w.-]+)?\.ya?ml$/;

export interface ComposeService {
  name: string;
  /** Empty unless it is a server that we can start. */
  servers: StatedService[];
  variables: StatedVariable[];
  needs: string[];
  /** The folder that it is built from, which is where its commands most likely run. */
  folder: string;
}

/** The files that `docker compose` reads when it is started in `folder` and given none. */
export function usualComposeFiles(folders: string[], tree: Snapshot): string[] {
  const paths = folders.flatMap((folder) => USUAL_FILES.map((name) => posix.join(folder, name)));
  const main = paths.find((path) => tree.files.has(path));
  return main
    ? [main, main.replace(/\.(ya?ml)$/, ".override.$1")].filter((path) => tree.files.has(path))
    : [];
}

/** The servers that a developer would start for tests: from a file meant for them, the usual one, or one for development. */
export async function developersServers(folders: string[], tree: Snapshot): Promise<StatedService[]> {
  const places = folders.flatMap((folder) =>
    ["", "docker", ".devcontainer"].map((name) => posix.join(folder, name)),
  );
  const all = [...tree.files.keys()].filter(
    (path) => ANY_FILE.test(posix.basename(path)) && places.includes(posix.dirname(path)),
  );
  const named = (pattern: RegExp): string[][] =>
    all.filter((path) => pattern.test(path)).map((path) => [path]);
  for (const files of [
    ...named(/[.-](tests?|ci)\.ya?ml$/),
    usualComposeFiles(places, tree),
    ...named(/dev|local/),
  ]) {
    const servers = (await readCompose(files, {}, tree)).flatMap((service) => service.servers);
    if (servers.length > 0) return servers;
  }
  return [];
}

/** Later files add to earlier ones. `shell` holds the variables of whoever starts compose. */
export async function readCompose(
  files: string[],
  shell: Record<string, string>,
  tree: Snapshot,
): Promise<ComposeService[]> {
  const folder = posix.dirname(files[0] ?? "");
  const values = { ...valuesOf(await exampleVariables([folder], tree)), ...shell };
  const parts = new Map<string, { definition: Table; source: string }[]>();
  for (const source of files) {
    for (const [name, definition] of Object.entries(tableAt(yamlTable(await tree.read(source)), "services")))
      parts.set(name, [...(parts.get(name) ?? []), { definition: tableAt(definition), source }]);
  }
  const text = (value: unknown): string => interpolated(textOf(value), values);
  const services: ComposeService[] = [];
  for (const [name, own] of parts) {
    const whole: Table = Object.assign({}, ...own.map(({ definition }) => definition));
    const paths = listOf(whole.env_file).map((file) =>
      posix.join(folder, text(valueAt(file, "path") ?? file)),
    );
    const variables = [
      ...(await Promise.all(paths.map((path) => envFileOrExample(path, tree)))).flat(),
      ...own.flatMap(({ definition, source }) =>
        environmentOf(definition).map(([key, value]) => ({
          name: key,
          value: text(value ?? `$${key}`),
          source,
        })),
      ),
    ];
    const ports = own
      .flatMap(({ definition }) => listAt(definition, "ports"))
      .map((port) => (isRecord(port) ? `${text(port.published)}:${text(port.target)}` : text(port)));
    const container = { image: text(whole.image), variables: valuesOf(variables), ports, host: name };
    services.push({
      name,
      servers: serviceOfContainer({ ...container, source: own[0]?.source ?? "" }),
      variables,
      needs: [
        ...Object.keys(tableAt(whole, "depends_on")),
        ...listOf([whole.depends_on, whole.links]).map(textOf),
      ],
      folder: posix.join(folder, text(valueAt(whole, "build", "context") ?? whole.build), "."),
    });
  }
  return services;
}

/** A file that is kept out of git is made from the example beside it. */
function envFileOrExample(path: string, tree: Snapshot): Promise<StatedVariable[]> {
  return tree.files.has(path) ? readEnvFile(path, tree) : exampleVariables([posix.dirname(path)], tree);
}

/** A name with no value takes it from the shell. */
function environmentOf({ environment }: Table): [string, unknown][] {
  if (isRecord(environment)) return Object.entries(environment);
  return listOf(environment).map((entry) => {
    const [name = "", value] = textOf(entry).split(/=(.*)/s);
    return [name, value];
  });
}

/** The named services with all that they depend on, or every service when none is named. */
export function startedBy(names: string[], services: ComposeService[]): ComposeService[] {
  const wanted = new Set(names);
  for (const name of wanted)
    for (const needed of services.find((service) => service.name === name)?.needs ?? []) wanted.add(needed);
  return services.filter(({ name }) => wanted.size === 0 || wanted.has(name));
}
