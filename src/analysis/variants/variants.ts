import { ORIGINAL } from "../../domain/request.js";
import type { Observation, ResultTask } from "../../domain/results.js";
import { ChangeType } from "../../domain/task.js";
import { type TaskTest, taskTest } from "../comparison/design.js";
import { asFamily, type Corrected } from "../comparison/family.js";
import { type Arm, armOf, type Contrast, contrast } from "./contrast.js";
import { type Arms, type RankChange, rankChanges, type Shift, shifts } from "./ranking.js";
import { selectionOf, type VariantCoverage } from "./selection.js";

/** The trials of one variant, with its text for each task that has one. */
export interface Wording {
  name: string;
  texts: ReadonlyMap<string, string>;
  observations: Observation[];
}

/** Two variants that differ in one thing alone, on the tasks for which that holds. */
export interface AblationPlan {
  what: string;
  baseline: Wording;
  variant: Wording;
  tasks: string[];
}

export interface VariantStudy {
  /** Without the controls. */
  agents: string[];
  tasks: ResultTask[];
  growing?: boolean;
  original: Wording;
  variants: Wording[];
  ablations: AblationPlan[];
  /** Agents with a remedy, each with the same agent without it. */
  remedies: { agent: string; plain: string }[];
}

type Claim<Labels> = Labels & Contrast & Corrected;
export type Drop = Claim<{ variant: string; agent: string; type: ChangeType | "all" }>;
export type FieldAblation = Claim<{ what: string; baseline: string; variant: string; agent: string }>;
/** From the plain agent to the one with the remedy, so a negative drop is a gain. */
export type RemedyEffect = Claim<{ variant: string; agent: string; plain: string }>;

export interface VariantFindings {
  variants: { name: string; sameAsOriginal: number; ranks: RankChange[]; selection: VariantCoverage }[];
  /** Corrected as two families: those over all tasks, and those by type. */
  drops: Drop[];
  shifts: (Shift & Corrected & { variant: string })[];
  ablations: FieldAblation[];
  remedies: RemedyEffect[];
}

/** What the wording of a request does to each agent, and to their order. */
export function analyseVariants(study: VariantStudy): VariantFindings {
  const { agents, tasks, original } = study;
  const test = taskTest(study);
  const originals = agents.map((agent) => armOf(original.observations, agent));
  const runs = study.variants.map((variant) => {
    const reworded = rewordedTasks(original, variant);
    const arms = agents
      .map(
        (agent, at): Arms => ({
          agent,
          before: originals[at] as Arm,
          after: armOf(variant.observations, agent),
        }),
      )
      // Where a variant reads like the original they share a trial, which does not mean that the agent ran the variant.
      .filter(({ before, after }) => reworded.some((task) => before.has(task) && after.has(task)));
    return { variant, arms, same: variant.texts.size - reworded.length };
  });
  const dropsOn = (type: Drop["type"]): (Contrast & Pick<Drop, "variant" | "agent" | "type">)[] => {
    const among = tasks.flatMap((task) => (type === "all" || task.type === type ? task.id : []));
    return runs.flatMap(({ variant, arms }) =>
      arms.flatMap(({ agent, before, after }) =>
        labelled({ variant: variant.name, agent, type }, contrast(before, after, among, test)),
      ),
    );
  };
  return {
    variants: runs.map(({ variant, arms, same }) => ({
      name: variant.name,
      sameAsOriginal: same,
      ranks: rankChanges(arms),
      selection: selectionOf(tasks, new Set(variant.texts.keys()), originals),
    })),
    drops: [...asFamily(dropsOn("all")), ...asFamily(ChangeType.options.flatMap(dropsOn))],
    shifts: asFamily(
      runs.flatMap(({ variant, arms }) =>
        shifts(arms, test).map((shift) => ({ variant: variant.name, ...shift })),
      ),
    ),
    ablations: asFamily(study.ablations.flatMap((plan) => ablationsOf(plan, agents, test))),
    remedies: asFamily(remedyEffects(study, test)),
  };
}

function rewordedTasks(baseline: Wording, variant: Wording): string[] {
  return [...variant.texts].flatMap(([task, text]) => (baseline.texts.get(task) === text ? [] : task));
}

function labelled<Labels>(labels: Labels, found: Contrast | undefined): (Labels & Contrast)[] {
  return found ? [{ ...labels, ...found }] : [];
}

function ablationsOf(
  { what, baseline, variant, tasks }: AblationPlan,
  agents: string[],
  test: TaskTest,
): Omit<FieldAblation, keyof Corrected>[] {
  const reworded = new Set(rewordedTasks(baseline, variant));
  const among = tasks.filter((task) => reworded.has(task));
  return agents.flatMap((agent) =>
    labelled(
      { what, baseline: baseline.name, variant: variant.name, agent },
      contrast(armOf(baseline.observations, agent), armOf(variant.observations, agent), among, test),
    ),
  );
}

function remedyEffects(
  { original, variants, remedies }: VariantStudy,
  test: TaskTest,
): Omit<RemedyEffect, keyof Corrected>[] {
  return [original, ...variants].flatMap((wording) => {
    const { name, observations, texts } = wording;
    if (name !== ORIGINAL && rewordedTasks(original, wording).length === 0) return [];
    return remedies.flatMap(({ agent, plain }) =>
      labelled(
        { variant: name, agent, plain },
        contrast(armOf(observations, plain), armOf(observations, agent), texts.keys(), test),
      ),
    );
  });
}
