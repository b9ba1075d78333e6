import { basename, join, posix } from "node:path";
import { digest } from "../../domain/digest.js";
import { INSIDE, toolchainHome } from "../../domain/inside.js";
import type { DependencySet, Recipe, Step } from "../../domain/recipe.js";
import { builtInAmong } from "../../domain/service.js";
import type { Task } from "../../domain/task.js";
import type { Repository } from "../../git/repository.js";
import { cleanArguments, settingsOf } from "../../grading/portable/kit.js";
import type { Member } from "../../project/project.js";
import {
  type Addition,
  additionOf,
  apt,
  DEFAULT_IMAGE,
  dockerfileOf,
} from "../../sandbox/container/dockerfile.js";
import { SERVERS } from "../../sandbox/services/servers.js";
import { FIXED_VARIABLES } from "../../sandbox/variables.js";
import { runtimes, toolchainNamed } from "../../toolchains/registry.js";
import { quoted } from "../../toolchains/shell.js";
import { isAllowed, seriesOf, targetOf, wishesAmong } from "../../toolchains/versions.js";
import { writeHistory } from "../../workspace/history.js";
import { writeFiles } from "./files.js";

const SETUP = "/mergerate/setup";
/** Where SWE-bench's harness applies a prediction. */
const TESTBED = "/testbed";
const IN_DEFAULT_IMAGE = ["node", "npm", "npx", "git", "bash", "make", "gcc", "tar", "curl"];
/** Harbor installs its agents into the container with npm and uv. */
const STOPS_INSTALLERS = ["npm_config_offline", "UV_OFFLINE"];

/** Under `localhost`, so that a harness that misses the image cannot pull a stranger's of the same name. */
export function imageName(task: Task, { root }: Repository): string {
  const words = `${basename(root)} ${task.id}`.toLowerCase().match(/[a-z\d]+/g) ?? [];
  return `localhost/${["mergerate", ...words].join("-")}:${digest([task.base, task.recipe.dependencies]).slice(0, 12)}`;
}

/** The context of an image that holds what an agent gets here: the base, its ancestors and the dependencies. */
export async function writeEnvironment(
  folder: string,
  task: Task,
  { repository, config }: Member,
): Promise<void> {
  const { recipe } = task;
  await writeHistory(join(folder, "history"), task, repository);
  for (const [at, { files, install }] of recipe.dependencies.entries()) {
    if (install.length === 0) continue;
    for (const [path, content] of Object.entries(files))
      await writeFiles(join(folder, "manifests", String(at)), {
        [path]: "text" in content ? content.text : await repository.blob(content.blob),
      });
  }
  const image = recipe.image ?? (config.image === "default" ? undefined : config.image);
  await writeFiles(folder, { Dockerfile: dockerfile(recipe, image), "setup.sh": setupScript(recipe) });
}

function dockerfile(recipe: Recipe, image: string | undefined): string {
  const tools = recipe.dependencies.flatMap((set) => [...set.tools, ...(set.optionalTools ?? [])]);
  const missing = image === undefined ? tools.filter((tool) => !IN_DEFAULT_IMAGE.includes(tool)) : [];
  const additions = [
    ...missing.flatMap((tool) => additionOf(tool, undefined, runtimes) ?? []),
    ...(image === undefined ? statedAdditions(recipe) : []),
  ];
  const { env, path } = settingsOf(recipe);
  // ENV cannot hold a line break. The grader sets every variable itself.
  const variables = Object.entries({ TZ: FIXED_VARIABLES.TZ, LANG: "C.UTF-8", ...env }).filter(
    ([name, value]) => !/[\r\n]/.test(value) && !STOPS_INSTALLERS.includes(name),
  );
  const escaped = (text: string): string => text.replace(/["\\$]/g, "\\$&");
  return [
    dockerfileOf(image ?? DEFAULT_IMAGE, additions, []),
    `COPY . ${SETUP}`,
    // The download cache may hold later releases of the project, and the manifests are the fix commit's.
    `RUN sh ${SETUP}/setup.sh && rm -rf ${SETUP} ${INSIDE.downloads} && ln -sfn ${INSIDE.workspace} ${TESTBED}`,
    ...variables.map(([name, value]) => `ENV ${name}="${escaped(value)}"`),
    `ENV PATH="${[...path.map(escaped), "$PATH"].join(":")}"`,
    // Many agents run a login shell, whose /etc/profile would reset PATH.
    `RUN mkdir -p /etc/profile.d && printf 'export PATH="%s"\\n' "$PATH" > /etc/profile.d/mergerate.sh`,
    `WORKDIR ${INSIDE.workspace}`,
    "",
  ].join("\n");
}

/** The servers and the versions of languages that a recipe asks for. They come last, and so first on PATH. */
function statedAdditions({ dependencies, services }: Recipe): Addition[] {
  const servers = builtInAmong(services).flatMap(([, { kind }]) => SERVERS[kind].packages.apt ?? []);
  const languages = dependencies.flatMap(({ toolchain, versions = [] }) => {
    const { runtime } = toolchainNamed(toolchain);
    const wishes = wishesAmong(versions, runtime);
    const target = wishes.length > 0 ? targetOf(wishes, runtime) : undefined;
    const isUsual = wishes.every(({ isPin }) => !isPin) && isAllowed(runtime.usualInImage, wishes);
    return target === undefined || isUsual ? [] : [runtime.image(seriesOf(target, runtime))];
  });
  return [...servers.map((names) => apt(names)), ...languages].map((instructions) => ({
    name: "",
    rank: Number.MAX_SAFE_INTEGER,
    instructions,
  }));
}

function setupScript(recipe: Recipe): string {
  const builds = recipe.build.map((step) => command(step, settingsOf(recipe)));
  // No service runs while an image is built, and a step could wait for one.
  const setup = Object.keys(recipe.services ?? {}).length > 0 ? [] : (recipe.setup ?? []);
  return [
    "#!/bin/sh",
    "# Installs from the manifests alone, then checks out the base commit and builds it.",
    "set -e",
    'here=$(cd "$(dirname "$0")" && pwd)',
    `mkdir -p ${INSIDE.workspace}`,
    ...recipe.dependencies.flatMap(installLines),
    `cd ${INSIDE.workspace}`,
    "rm -rf .git",
    'cp -R "$here/history" .git',
    "git reset --quiet --hard",
    quoted("git", ...cleanArguments(recipe)),
    ...(builds.length > 0
      ? ["# The base may not build until it has the fix.", `${builds.join(" &&\n  ")} || true`]
      : []),
    ...setup.map((step) => `${command(step, settingsOf(recipe))} || true`),
    "",
  ].join("\n");
}

function installLines(set: DependencySet, at: number): string[] {
  if (set.install.length === 0) return [];
  return [
    quoted("mkdir", "-p", INSIDE.downloads, toolchainHome(set.toolchain)),
    ...(Object.keys(set.files).length > 0 ? [`cp -R "$here/manifests/${at}/." ${INSIDE.workspace}`] : []),
    ...set.install.map((step) => command(step, set)),
  ];
}

function command(step: Step, { env, path }: Pick<DependencySet, "env" | "path">): string {
  const variables = Object.entries(env).map(([name, value]) => `${name}=${value}`);
  const start = quoted("env", ...variables, `PATH=${path.map((folder) => `${folder}:`).join("")}`);
  return `(cd ${quoted(posix.join(INSIDE.workspace, step.cwd))} && ${start}"$PATH" sh -c ${quoted(step.command)})`;
}
