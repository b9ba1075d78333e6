import { z } from "zod";
import { digest } from "./digest.js";
import { Service } from "./service.js";

const Variables = z.record(z.string(), z.string());

/** A command run by `sh` in `cwd`, which is relative to the root of the tree. */
export const Step = z.object({ command: z.string(), cwd: z.string() });
export type Step = z.infer<typeof Step>;

/** A version or range of a language, as the file `source` writes it. */
export const AskedVersion = z.object({ version: z.string(), source: z.string() });
export type AskedVersion = z.infer<typeof AskedVersion>;

/** One toolchain's share of an environment. The install sees `files` and nothing else of the repository. */
export const DependencySet = z.object({
  toolchain: z.string(),
  /** Sets with the same key share one install, so it covers just what decides the installed packages. */
  key: z.string(),
  /** Programs needed from the machine or image, such as `node`. */
  tools: z.array(z.string()),
  /** Programs that are lent too where they exist, such as Gradle. */
  optionalTools: z.array(z.string()).optional(),
  /** What the commit asks of the toolchain's runtime, best-founded first. Each machine finds its own copy. */
  versions: z.array(AskedVersion).optional(),
  /** Manifests and lockfiles by path: a blob of the repository, or text that the toolchain made. */
  files: z.record(z.string(), z.union([z.object({ blob: z.string() }), z.object({ text: z.string() })])),
  install: z.array(Step),
  /** Prints the installed versions, so that a later install that differs is noticed. */
  inventory: Step.optional(),
  /** Folders of the tree that the install fills, such as `node_modules`. Every workspace overlays them. */
  folders: z.array(z.string()),
  /** Variables, and folders put first on PATH, for the install, the build, the agent and the tests. */
  env: Variables,
  path: z.array(z.string()),
  /** Variables added once the install is over, such as the one that keeps a package manager offline. */
  offlineEnv: Variables.optional(),
});
export type DependencySet = z.infer<typeof DependencySet>;

/** A test command. It writes its reports into the folder `$MERGERATE_REPORTS`, and `runner` reads them. */
export const Suite = Step.extend({
  runner: z.string(),
  /** Put before each test's id, which another project of the repository may have too. */
  idPrefix: z.string().optional(),
  /** The command exits 0 with the human's fix, so a patch under which it fails unexplained has failed. */
  exitsCleanly: z.boolean().optional(),
  /** By file, the marks of tests that were planted there and seen to fail with the human's fix. */
  planted: z
    .object({ tests: z.record(z.string(), z.array(z.string())), rebuilds: z.boolean().optional() })
    .optional(),
});
export type Suite = z.infer<typeof Suite>;

/** How a task is installed, built and tested. It is fixed at mining, so no patch can change it. */
export const Recipe = z.object({
  dependencies: z.array(DependencySet),
  build: z.array(Step),
  /** Run after the build, once the services are up: migrations, folders and generated files. */
  setup: z.array(Step).optional(),
  /** The build succeeds with the human's fix, so a patch under which it fails has failed. */
  buildsCleanly: z.boolean().optional(),
  /** These run the hidden tests. */
  suites: z.array(Suite),
  /** The rest of the project's test command. Only a patch that passes the hidden tests pays for them. */
  otherSuites: z.array(Suite).optional(),
  /** Globs of files that are tests, beyond those that the toolchains know by name. */
  testPaths: z.array(z.string()),
  /** The time allowed to each build step and each suite. */
  timeoutSeconds: z.number().positive(),
  /** Variables and servers that the build, the agent and the tests are given. */
  env: Variables.optional(),
  services: z.record(z.string(), Service).optional(),
  /** A container image that the task brings with it. */
  image: z.string().optional(),
});
export type Recipe = z.infer<typeof Recipe>;

export function environmentId(recipe: Recipe): string {
  const { image, dependencies, env = {}, services = {}, setup = [] } = recipe;
  const parts = [image, dependencies.map((set) => [set.toolchain, set.key]), env, services];
  // Stored trials are keyed by this id, and most were made with no set-up.
  return digest(setup.length > 0 ? [...parts, setup] : parts);
}
