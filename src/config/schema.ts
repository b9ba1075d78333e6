import { z } from "zod";
import { AgentSettings, Grants, Matrix } from "../domain/agent.js";
import { Cutoff } from "../domain/fairness.js";
import { Caps, Limits } from "../domain/limits.js";
import { Price, ProviderSettings } from "../domain/provider.js";
import { AgentMarks } from "../domain/pull-request.js";
import { RequestSettings } from "../domain/request-settings.js";
import { ServiceSettings } from "../domain/service.js";

/** What `mergerate.yaml` may say. Anyone who can commit can write it, so nothing here reaches the host. */
export const RepositorySettings = z.strictObject({
  repositories: z
    .array(
      z.union(
        [
          z.string().min(1),
          z.strictObject({ path: z.string().min(1), weight: z.number().positive().optional() }),
        ],
        "Give a path, or a `path` with a `weight` above 0",
      ),
    )
    .min(1)
    .optional()
    .describe(
      "Clones that the commands here span. A committed file may set it only where --config names the file.",
    ),
  agents: z.record(z.string(), AgentSettings).default({}).describe("Agents by name, for `run --agent`."),
  matrices: z
    .record(z.string(), Matrix)
    .default({})
    .describe("Names that stand for every harness with every model."),
  prices: z
    .record(z.string(), Price)
    .default({})
    .describe("Prices by model, in place of the built-in table's."),
  liveAgents: z
    .record(z.string(), AgentMarks)
    .default({})
    .describe("By agent, the marks of its pull requests."),
  caps: Caps.prefault({}).describe("What one trial may spend."),

  install: z.string().optional().describe("The install command, in place of the detected one."),
  build: z.string().optional().describe("The build command, in place of the detected one."),
  setup: z
    .string()
    .optional()
    .describe("Run after the build, once the services are up, in place of CI's steps before its tests."),
  test: z.string().optional().describe("The test command, in place of the detected one."),
  testPaths: z.array(z.string().min(1)).default([]).describe("Globs of further test files and test data."),
  testReports: z
    .string()
    .optional()
    .describe("A glob of the JUnit XML or TAP files that `test` writes in the tree."),
  testSeconds: z
    .number()
    .positive()
    .default(900)
    .describe("The time allowed to a build step or a test run in mining."),
  repeats: z
    .number()
    .int()
    .min(2)
    .optional()
    .describe("How often mining runs the tests, with and without the fix."),
  installFiles: z
    .array(z.string().min(1))
    .optional()
    .describe("Globs of further files that the install needs."),
  installFolders: z
    .array(z.string().regex(/^(?!\/|\.$|(.*\/)?\.\.(\/|$)).+/, "Give a folder inside the repository"))
    .optional()
    .describe("Further folders that the install fills."),
  env: z
    .record(z.string(), z.union([z.string(), z.number(), z.boolean()]))
    .default({})
    .describe("Variables for builds, tests and agents."),
  envFile: z.string().optional().describe("A committed file of further variables, in .env form."),
  services: ServiceSettings.default({}).describe("Servers that the tests need, by name."),

  image: z
    .string()
    .regex(/^\w\S*$/, "Expected the name of a container image, or `default`")
    .optional()
    .describe("The container image to work in, or `default`. Setting it selects containers."),
  public: z.boolean().optional().describe("Whether models may have been trained on this repository."),
  maxTaskAgeDays: z
    .number()
    .positive()
    .optional()
    .describe("Older tasks stay out of runs and reports. None is deleted."),
  cutoffs: z
    .record(z.string(), Cutoff)
    .default({})
    .describe("Training cutoffs by model, in place of the built-in table's."),
  requests: RequestSettings.prefault({}).describe("The model, styles and mixes of request families."),

  worth: z.number().positive().optional().describe("What a solved task is worth, in US dollars."),
  reviewerRate: z.number().positive().optional().describe("What an hour of review costs, in US dollars."),
  seatPrice: z
    .union(
      [z.number().nonnegative(), z.record(z.string(), z.number().nonnegative())],
      "Give US dollars a month, as one number or by agent",
    )
    .optional()
    .describe("A seat's US dollars a month, for every agent or by name, in place of the metered cost."),
  tasksPerSeat: z.number().positive().default(40).describe("The tasks that one seat is given in a month."),
  tasksPerMonth: z
    .number()
    .positive()
    .default(200)
    .describe("The tasks that the team gives an agent in a month."),
  prior: z.string().min(1).optional().describe("Results or a table of scores that the pick starts from."),
});

/** What only the user's own configuration may say: keys, addresses and grants of the host's paths or variables. */
export const UserSettings = z.strictObject({
  providers: z.record(z.string(), ProviderSettings).default({}).describe("Model providers by name."),
  outageSeconds: z
    .number()
    .nonnegative()
    .default(120)
    .describe("How long a failing model call is tried again."),
  github: z
    .strictObject({ url: z.string().optional(), tokenVariable: z.string().optional() })
    .default({})
    .describe("A GitHub Enterprise address, and the variable that holds the token."),
  gitlab: z
    .strictObject({ url: z.string().optional(), tokenVariable: z.string().optional() })
    .default({})
    .describe("A self-managed GitLab's address, and the variable that holds the token."),
  grants: z.record(z.string(), Grants).default({}).describe("By agent, what it may see of this machine."),
  sandbox: z
    .enum(["auto", "bubblewrap", "podman", "docker", "sandbox-runtime"])
    .default("auto")
    .describe("The sandbox's back end."),
  registries: z
    .strictObject({ files: z.array(z.string()).default([]), variables: z.array(z.string()).default([]) })
    .prefault({})
    .describe("Files and variables that installs alone are given, to reach private registries."),
  mirrors: z
    .record(z.string(), z.url({ protocol: /^https?$/ }))
    .default({})
    .describe("For node, python, go, rust or java, where to download a version that is not installed."),
  cacheGb: z.number().positive().default(20).describe("The size to which the cache of installs is trimmed."),
  limits: Limits.prefault({}).describe("What one sandbox may take from the machine."),
});

export const Config = z.strictObject({ ...RepositorySettings.shape, ...UserSettings.shape });
export type Config = z.infer<typeof Config>;
