import { realpathSync } from "node:fs";
import { basename, posix, sep } from "node:path";
import { parse } from "smol-toml";
import { z } from "zod";
import { InputError } from "../../domain/errors.js";
import { hasKeys, shaped } from "../../formats/files/json.js";
import { type Source, unreadable } from "../../formats/files/source.js";
import { quoted } from "../../formats/wording.js";
import { instanceTable, readInstances, type SweBenchInstance } from "../swebench/instances.js";
import { HARBOR, INSTANCE_FILE } from "./layout.js";

/** A task that is a container image and two scripts. */
export interface ScriptedTask {
  id: string;
  request: string;
  image: string;
  workdir: string;
  /** Folders of this machine. */
  solution: string;
  tests: string;
  testSeconds: number;
  env: Record<string, string>;
}

export type HarborTask = { id: string } & (
  | { instance: SweBenchInstance }
  | { scripted: ScriptedTask }
  | { unfit: string }
);

const Settings = z.object({
  steps: z.array(z.unknown()).default([]),
  verifier: z.object({ timeout_sec: z.number().positive().default(600) }).prefault({}),
  environment: z
    .object({
      docker_image: z
        .string()
        .regex(/^\w\S*$/, "Expected the name of an image")
        .optional(),
      workdir: z.string().optional(),
      env: z.record(z.string(), z.string()).default({}),
    })
    .prefault({}),
});
type Settings = z.infer<typeof Settings>;

/** Harbor's cache keeps each task two folders down. */
const DEEPEST = 3;

export function taskFolders(source: Source, depth = 0): Source[] {
  if (source.find(HARBOR.settings)) return [source];
  return depth < DEEPEST ? source.children().flatMap((child) => taskFolders(child, depth + 1)) : [];
}

export async function readHarborTask(folder: Source): Promise<HarborTask> {
  const id = basename(folder.path).replace(/[^\w.-]+/g, "-");
  const settings = await settingsIn(folder);
  if (settings.steps.length > 0) return { id, unfit: "it has several steps" };
  const instruction = folder.find(HARBOR.instruction);
  // It is sent to a model, and a link could lead to any file of this machine.
  if (instruction && !realpathSync(instruction.path).startsWith(realpathSync(folder.path) + sep))
    return { id, unfit: `its ${HARBOR.instruction} is a link that leads out of the task` };
  const request = withoutCanary((await instruction?.text()) ?? "");
  if (request === "")
    throw new InputError(
      `${quoted(folder.name)} has no ${HARBOR.instruction}, or an empty one.`,
      "Copy the task again.",
    );
  const instance = await instanceIn(folder);
  if (instance) return { id: instance.id, instance: { ...instance, request } };
  return scriptedTask(folder, { id, request }, settings);
}

/** A benchmark opens its files with comments that mark them for those who gather training data. */
export function withoutCanary(text: string): string {
  const lines = text.split("\n");
  const isComment = (line: string): boolean =>
    line.startsWith("#") || (line.startsWith("<!--") && line.endsWith("-->"));
  const isPreamble = (line: string): boolean => line === "" || (isComment(line) && /canary/i.test(line));
  const start = lines.findIndex((line) => !isPreamble(line.trim()));
  return start < 0 ? "" : lines.slice(start).join("\n").trim();
}

async function instanceIn(folder: Source): Promise<SweBenchInstance | undefined> {
  const ours = folder.find(HARBOR.solution, INSTANCE_FILE);
  const swebenchAdapters = folder.find(HARBOR.tests, "config.json");
  for (const file of [ours, swebenchAdapters]) {
    if (!file || !hasKeys(await file.json(), "patch", "base_commit")) continue;
    const table = await instanceTable(file);
    if (table) return readInstances(table)[0];
  }
  return undefined;
}

async function scriptedTask(
  folder: Source,
  { id, request }: Pick<ScriptedTask, "id" | "request">,
  { environment, verifier }: Settings,
): Promise<HarborTask> {
  const image = environment.docker_image;
  if (!image)
    return { id, unfit: "it names no image: build its Dockerfile, and set docker_image in task.toml" };
  if (folder.find(HARBOR.environment, "docker-compose.yaml"))
    return { id, unfit: "it needs several containers" };
  const solution = folder.find(HARBOR.solution);
  const tests = folder.find(HARBOR.tests);
  if (!solution?.find("solve.sh") || !tests?.find("test.sh"))
    return { id, unfit: "it lacks solution/solve.sh or tests/test.sh" };
  const workdir = environment.workdir ?? (await lastWorkdir(folder)) ?? "/app";
  if (!/^\/[^/]/.test(workdir))
    return { id, unfit: `it works in ${quoted(workdir)}, which is no folder of its own` };
  // Harbor fills such a value from the host's variables, which a file may never ask of us.
  const env = Object.fromEntries(
    Object.entries(environment.env).filter(([, value]) => !value.includes("${")),
  );
  const folders = { workdir: posix.resolve(workdir), solution: solution.path, tests: tests.path };
  return { id, scripted: { id, request, image, ...folders, testSeconds: verifier.timeout_sec, env } };
}

async function lastWorkdir(folder: Source): Promise<string | undefined> {
  const dockerfile = (await folder.find(HARBOR.environment, "Dockerfile")?.text()) ?? "";
  return [...dockerfile.matchAll(/^WORKDIR\s+(\S+)/gim)].at(-1)?.[1];
}

async function settingsIn(folder: Source): Promise<Settings> {
  const name = `${folder.name}/${HARBOR.settings}`;
  try {
    return shaped(Settings, parse((await folder.find(HARBOR.settings)?.text()) ?? ""), name);
  } catch (error) {
    throw unreadable(name, error);
  }
}
