import { existsSync } from "node:fs";
import type { Recipe } from "../../domain/recipe.js";
import { blamesEnvironment } from "../../domain/rejection.js";
import { builtInAmong } from "../../domain/service.js";
import type { StatedPackage } from "../../domain/stated.js";
import { namesIn } from "../../files/matching.js";
import { Missing } from "../../sandbox/missing-tool.js";
import { InstallFailure } from "../../workspace/install.js";
import { usesImages } from "../../workspace/offline.js";
import type { WorkspacePorts } from "../../workspace/ports.js";
import { causeOf, looksForServer } from "../diagnosis/causes.js";
import { Rejected } from "./verdict.js";

const IN_IMAGE = "Do that in an image, and name the image under `image` in mergerate.yaml.";
const DEBIAN_PACKAGES = "/var/lib/dpkg/info";

/** A project often states servers that few of its tests use, so one that this machine lacks is left out, aloud. */
export async function withoutAbsentServices(recipe: Recipe, ports: WorkspacePorts): Promise<Recipe> {
  const absent = await absentServices(recipe, ports);
  if (absent.size === 0) return recipe;
  for (const { message, next } of absent.values())
    ports.environments.warn(`${message} Tests that need it are left out. ${next}`);
  const services = Object.entries(recipe.services ?? {}).filter(([name]) => !absent.has(name));
  return { ...recipe, services: Object.fromEntries(services) };
}

async function absentServices(
  { services, image }: Recipe,
  ports: WorkspacePorts,
): Promise<Map<string, Missing>> {
  const absent = new Map<string, Missing>();
  for (const [name, service] of builtInAmong(services).filter(([, { source }]) => source !== undefined)) {
    await ports.environments.services.ensure(service, image, ports).catch((error: unknown) => {
      if (!(error instanceof Missing)) throw error;
      absent.set(name, error);
    });
  }
  return absent;
}

/** Where a failure comes of something that the machine lacks, the rejection that names it. Otherwise the failure. */
export async function blameMissing(
  failure: unknown,
  recipe: Recipe,
  packages: StatedPackage[],
  ports: WorkspacePorts,
): Promise<unknown> {
  const rejected =
    failure instanceof InstallFailure
      ? new Rejected("install-failed", failure.message, failure.log)
      : failure;
  if (!(rejected instanceof Rejected)) return failure;
  const { reason, log } = rejected;
  if (!blamesEnvironment(reason) && reason !== "tests-skipped") return failure;
  const missing = (...sentences: string[]): Rejected =>
    new Rejected("missing-tool", sentences.filter(Boolean).join(" "), log);

  const cause = causeOf(reason, log);
  const advice = cause?.advice ?? "";
  if (cause?.isMissing)
    return missing(advice, usesImages(recipe.image, ports) ? IN_IMAGE : othersOfCi(packages, advice));
  const wantsServer = reason === "tests-skipped" || looksForServer(log, recipe.services);
  const absent =
    wantsServer && reason !== "install-failed" ? [...(await absentServices(recipe, ports)).values()] : [];
  if (absent.length > 0) return missing(...absent.flatMap(({ message, next }) => [message, next]));
  const unfit = advice === "" ? await ports.environments.unfitRuntimes(recipe, ports) : [];
  return unfit.length > 0 ? missing(...unfit) : failure;
}

/** An install stops at the first library that it lacks, and CI's list spares finding the rest one at a time. */
function othersOfCi(packages: StatedPackage[], said: string): string {
  if (!existsSync(DEBIAN_PACKAGES)) return "";
  const installed = new Set(namesIn(DEBIAN_PACKAGES).map((file) => file.replace(/(:\w+)?\.list$/, "")));
  const absent = packages.filter(({ name }) => !installed.has(name) && !said.includes(name));
  const names = [...new Set(absent.map(({ name }) => name))].join(" ");
  return absent[0] ? `${absent[0].source} also installs these, which this machine lacks: ${names}.` : "";
}
