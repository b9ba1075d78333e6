import type { AblationPlan, VariantStudy, Wording } from "../analysis/variants/variants.js";
import { isControl } from "../domain/agent.js";
import { digest } from "../domain/digest.js";
import type { Family } from "../domain/family.js";
import { listed } from "../domain/phrases.js";
import { ORIGINAL } from "../domain/request.js";
import { OWN_WORDS } from "../domain/style.js";
import { isPlain } from "../domain/trial.js";
import { FULL } from "../requests/variants/variant.js";
import type { Store } from "../store/store.js";
import { type CurrentTrial, currentTrials, resultsOf, type StoredRows } from "./store-results.js";

/** The plain trials under every wording that was run. */
export function variantStudy(store: Store, rows: StoredRows): VariantStudy | null {
  const asked = store.variants.all().map(({ name }) => name);
  const names = [...new Set([ORIGINAL, ...asked, ...rows.trials.map(({ variant }) => variant)])];
  const { catalogue } = rows;
  const tasks = rows.tasks.filter(({ dropped, gradedBy }) => !dropped && gradedBy === "tests");
  const counts = ({ trial }: CurrentTrial): boolean => isPlain(trial) && !isControl(trial.agent.harness);
  const trials = names.map((name) => currentTrials(store, name, rows).filter(counts));
  const [original, ...others] = names.map((name, at): Wording => {
    const requestFor = catalogue.composer(name);
    const texts = tasks.flatMap((task) => {
      const request = requestFor(task);
      return typeof request === "string" ? [] : [[task.id, request.text] as const];
    });
    return { name, texts: new Map(texts), observations: resultsOf(trials[at] ?? []).observations };
  });
  const variants = others.filter(({ observations }) => observations.length > 0);
  const remedies = remediesAmong(trials.flat());
  if (!original || variants.length + remedies.length === 0) return null;
  const families = tasks.map((task) => catalogue.familyOf(task));
  return {
    agents: [...new Set(trials.flat().map(({ system }) => system))].sort(),
    tasks: tasks.map((task) => ({
      id: task.id,
      size: task.fixLines,
      type: catalogue.familyOf(task).type,
      work: rows.pieces.get(task.id),
    })),
    growing: true,
    original,
    variants,
    remedies,
    ablations: variants.flatMap((variant) => ablationOf(variant, original, variants, families)),
  };
}

/** The baseline is `full`. The original stands in for it only where no field was written, since only then do they say the same. */
function ablationOf(
  variant: Wording,
  original: Wording,
  variants: Wording[],
  families: Family[],
): AblationPlan[] {
  const [selection = "", style] = variant.name.replace(`@${OWN_WORDS}`, "").split("@");
  const dropped = /^no-([PDREMA]+)$/i.exec(selection)?.[1]?.toUpperCase();
  if (!dropped && !(selection === FULL && style)) return [];
  const what = dropped
    ? `without ${listed([...dropped], dropped.length)}${style ? ` (${style})` : ""}`
    : `${style} style alone`;
  const styledBaseline = dropped && style;
  const baseline = variants.find(({ name }) => name === (styledBaseline ? `${FULL}@${style}` : FULL));
  if (baseline) return [{ what, baseline, variant, tasks: families.map(({ id }) => id) }];
  const unwritten = families.flatMap(({ id, written }) => (written.length === 0 ? id : []));
  return styledBaseline ? [] : [{ what, baseline: original, variant, tasks: unwritten }];
}

function remediesAmong(trials: CurrentTrial[]): VariantStudy["remedies"] {
  const agents = [...new Map(trials.map(({ system, trial }) => [system, trial]))].map(
    ([system, { agent, caps }]) => {
      const { name: _name, fingerprint: _fingerprint, remedy, userModel: _userModel, ...settings } = agent;
      return { system, remedy, settings: digest([settings, caps]) };
    },
  );
  return agents.flatMap(({ system, remedy, settings }) => {
    const twins = agents.filter((other) => !other.remedy && other.settings === settings);
    const plain = twins.find((other) => system === `${other.system}+${remedy}`) ?? twins[0];
    return remedy && plain ? { agent: system, plain: plain.system } : [];
  });
}
