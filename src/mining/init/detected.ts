import { posix } from "node:path";
import type { Recipe, Step } from "../../domain/recipe.js";
import type { Stated } from "../../domain/stated.js";
import type { Repository } from "../../git/repository.js";
import { CONFIGURED } from "../../toolchains/configured/configured.js";
import { readProject } from "../../workflows/read-project.js";
import type { MiningSettings } from "../settings.js";
import { planFor } from "../validation/plan.js";
import { changeOf } from "../validation/validate.js";
import type { Proof } from "./prove.js";

/** One thing that is known of how the project is tested. */
export interface Detected {
  kind: "runtime" | "package" | "install" | "service" | "variable" | "build" | "setup" | "test";
  value: string;
  /** The file that says so. */
  source: string;
}

const MOST_MANIFESTS = 3;

/** How the proof's commit was installed and tested, or what the newest commit states where none was tried. */
export async function detectedFor(
  { task, candidate }: Proof,
  settings: MiningSettings,
  { repository, settingsFile }: { repository: Repository; settingsFile: string },
): Promise<Detected[]> {
  const span = candidate && { ...candidate, date: candidate.commits[0].date };
  const change = span && (await changeOf(span, settings, repository)).change;
  const stated = await readProject(change?.after ?? (await repository.snapshot("HEAD")), change?.testPaths);
  const recipe = task?.recipe ?? (change && (await planFor(change, settings))?.recipe);
  const found = [...ofMachine(stated), ...ofSurroundings(stated, recipe, settings, settingsFile)];
  const commands = ofCommands(stated, recipe);
  for (const kind of ["install", "build", "setup", "test"] as const) {
    const own = settings[kind];
    if (own === undefined) found.push(...commands.filter((one) => one.kind === kind));
    else found.push({ kind, value: own || "none", source: settingsFile });
  }
  return found;
}

function ofMachine({ runtimes, packages }: Stated): Detected[] {
  const best = runtimes.filter(({ name }, at) => runtimes.findIndex((one) => one.name === name) === at);
  return [
    ...best.map(
      ({ name, version, source }): Detected => ({ kind: "runtime", value: `${name} ${version}`, source }),
    ),
    ...packages.map(({ name, source }): Detected => ({ kind: "package", value: name, source })),
  ];
}

/** What the recipe came to use, since a stated service or variable that broke the tests is left out of it. */
function ofSurroundings(
  stated: Stated,
  recipe: Recipe | undefined,
  settings: MiningSettings,
  settingsFile: string,
): Detected[] {
  const statedServices = Object.fromEntries(stated.services.map((service) => [service.kind, service]));
  const services = Object.entries(recipe ? (recipe.services ?? {}) : statedServices).map(
    ([name, service]): Detected => ({
      kind: "service",
      value: "kind" in service ? (service.image ?? service.kind) : name,
      source: ("kind" in service && service.source) || settingsFile,
    }),
  );
  const variables = [
    ...stated.variables.filter(
      ({ name }) => !(name in settings.env) && (!recipe || recipe.env?.[name] !== undefined),
    ),
    ...Object.entries(settings.env).map(([name, value]) => ({ name, value, source: settingsFile })),
  ];
  return [
    ...services,
    ...variables.map(
      ({ name, value, source }): Detected => ({ kind: "variable", value: `${name}=${value}`, source }),
    ),
  ];
}

function ofCommands(stated: Stated, recipe: Recipe | undefined): Detected[] {
  const sets = (recipe?.dependencies ?? []).filter(({ toolchain }) => toolchain !== CONFIGURED);
  const manifests = (files: object): string =>
    Object.keys(files)
      .filter((path) => !posix.basename(path).startsWith("."))
      .sort((a, b) => a.split("/").length - b.split("/").length)
      .slice(0, MOST_MANIFESTS)
      .join(", ") || "the files' names";
  const guessedFrom = manifests(sets[0]?.files ?? {});
  const said = ({ command, cwd }: Step): string => (cwd === "." ? command : `in ${cwd}: ${command}`);
  const sourceOf = ({ command }: Step): string =>
    stated.fullSteps.find((step) => step.command === command)?.source ?? guessedFrom;
  const steps = (kind: "build" | "setup", all: Step[] = []): Detected[] =>
    all.map((step) => ({ kind, value: said(step), source: sourceOf(step) }));
  const tests = stated.tests.map(
    ({ words, cwd, source }): Detected => ({
      kind: "test",
      value: said({ command: words.join(" "), cwd }),
      source,
    }),
  );
  const runners = [...new Set(recipe?.suites.map(({ runner }) => runner))];
  return [
    ...sets.map(
      ({ toolchain, files }): Detected => ({ kind: "install", value: toolchain, source: manifests(files) }),
    ),
    ...steps("build", recipe?.build),
    ...steps("setup", recipe ? recipe.setup : stated.steps),
    ...(tests.length > 0
      ? tests
      : runners.map((value): Detected => ({ kind: "test", value, source: guessedFrom }))),
  ];
}
