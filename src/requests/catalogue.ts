import { digest } from "../domain/digest.js";
import { type Family, type Field, type Fields, presentFields } from "../domain/family.js";
import type { Mix } from "../domain/mix.js";
import { ORIGINAL, originalRequest, type Request } from "../domain/request.js";
import type { Task } from "../domain/task.js";
import type { Store } from "../store/store.js";
import { splitRequest } from "./split/split.js";
import { compose } from "./variants/compose.js";
import { dealMix, REALISTIC } from "./variants/deal.js";
import { parseVariant, type Variant } from "./variants/variant.js";

/** A task's request under one variant, or why it has none. */
export type Composer = (task: Task) => Request | string;

/** What the rules make of a task's request. */
export function splitTask(task: Task): Family {
  return {
    id: task.id,
    ...splitRequest(task.request, task.type),
    splitFrom: digest(task.request),
    written: [],
    styled: {},
  };
}

/** The families and mixes of a store. A task with no built family, or one from before an edit, is split by the rules. */
export class Catalogue {
  private readonly families: Map<string, Family>;

  constructor(private readonly store: Pick<Store, "tasks" | "families" | "mixes" | "styles">) {
    this.families = new Map(store.families.all().map((family) => [family.id, family]));
  }

  familyOf(task: Task): Family {
    const known = this.families.get(task.id);
    if (known && (known.splitFrom === undefined || known.splitFrom === digest(task.request))) return known;
    const family = splitTask(task);
    this.families.set(task.id, family);
    return family;
  }

  /** Those of our tasks, then the imported ones that have no task here. */
  all(): Family[] {
    const tasks = this.store.tasks.all();
    const ids = new Set(tasks.map((task) => task.id));
    return [
      ...tasks.filter((task) => !task.dropped).map((task) => this.familyOf(task)),
      ...[...this.families.values()].filter((family) => family.origin && !ids.has(family.id)),
    ];
  }

  /** Every mix, dealt to today's families. */
  mixes(): Mix[] {
    const stored = this.store.mixes.all();
    const kept = this.all().filter((family) => !family.excluded);
    const builtIn = stored.some(({ name }) => name === REALISTIC.name) ? [] : [REALISTIC];
    return [...builtIn, ...stored].map((mix) => dealMix(mix, kept));
  }

  variant(name: string): Variant {
    return parseVariant(
      name,
      this.mixes(),
      this.store.styles.all().map((style) => style.name),
    );
  }

  composer(name: string): Composer {
    if (name === ORIGINAL) {
      return (task) => {
        const { fields, written, excluded } = this.familyOf(task);
        return { ...originalRequest(task), ...withholding(fields, excluded ? [] : written) };
      };
    }
    const variant = this.variant(name);
    return (task) => requestOf(variant, this.familyOf(task), task.interfaceNote);
  }
}

export function requestOf(variant: Variant, family: Family, taskNote: string | undefined): Request | string {
  const fields = variant.style === undefined ? family.fields : family.styled[variant.style];
  const chosen = variant.choose(family);
  const rest =
    typeof chosen === "string" ? [] : presentFields(family.fields).filter((field) => !chosen.includes(field));
  const imported = variant.mix?.imported?.[family.id];
  if (imported)
    return { variant: variant.name, text: imported.text, ...withholding(fields ?? family.fields, rest) };
  if (family.excluded) return "the judge dropped the family";
  if (typeof chosen === "string") return chosen;
  if (!fields) return `there is no ${variant.style} wording`;
  const text = compose(fields, chosen, family.origin?.interfaceNote ?? taskNote);
  return { variant: variant.name, text, ...withholding(fields, rest) };
}

function withholding(fields: Fields, withheld: Field[]): Pick<Request, "withheld"> {
  return withheld.length === 0
    ? {}
    : { withheld: Object.fromEntries(withheld.map((field) => [field, fields[field] ?? ""])) };
}
