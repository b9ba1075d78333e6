import { InputError } from "../../domain/errors.js";

export interface ExperimentOptions {
  /** Stop each agent once it is shown worse, or is unlikely to become the pick. */
  race?: boolean | undefined;
  /** Race on value, at this many US dollars a solved task. The default is the configured `worth`. */
  worth?: number | undefined;
  /** False stops an agent in a race only once it is shown worse. */
  futility?: boolean | undefined;
  /** Rerun only what tells whether a router's headroom is real. */
  discordant?: boolean | undefined;
  /** Run only this many tasks: those that told earlier agents apart the most. */
  core?: number | undefined;
}

const KINDS = ["race", "discordant", "core"] as const;

/** What cannot go together is refused before any work. */
export function isExperiment(options: ExperimentOptions & { requests?: string[] | undefined }): boolean {
  const [flag, other] = KINDS.filter((kind) => options[kind]).map((kind) => `--${kind}`);
  if (other) throw new InputError(`${flag} and ${other} each choose the trials.`, "Give one of them.");
  if (!options.race && (options.worth !== undefined || options.futility === false))
    throw new InputError("--worth and --no-futility say how to race.", "Add --race, or leave them out.");
  const variants = [...new Set(options.requests)];
  if (flag && variants.length > 1)
    throw new InputError(
      `${flag} compares agents on one request, not on ${variants.join(", ")}.`,
      "Give one --request.",
    );
  return flag !== undefined;
}
