import { isRecord } from "../domain/is-record.js";
import type { ResultSystem } from "../domain/results.js";

const RIGHT_TO_LEFT =
  /[\p{Script=Arabic}\p{Script=Hebrew}\p{Script=Syriac}\p{Script=Thaana}\p{Script=Nko}\p{Bidi_Control}]/u;

/** What these keys hold is no system's name, even where it is spelt like one. */
const NOT_NAMES = new Set(
  "id task tasks title model harness request variant verdict basis noun kind type reason measure measures factor feature marks".split(
    " ",
  ),
);

/** A name with its marks. One that runs from right to left is set apart, or it would turn the words around it. */
export function labelOf({ name, marks = [] }: Pick<ResultSystem, "name" | "marks">): string {
  const isolated = RIGHT_TO_LEFT.test(name) ? `\u2068${name}\u2069` : name;
  return marks.length > 0 ? `${isolated} (${marks.join("; ")})` : isolated;
}

/** Plain data with each system's label in place of its name, so that no sentence, table or chart can forget one. */
export function labelled<Data>(data: Data, systems: ResultSystem[]): Data {
  const labels = new Map(
    systems.map((one) => [one.name, labelOf(one)] as const).filter(([name, label]) => name !== label),
  );
  const relabel = (value: unknown): unknown => {
    if (typeof value === "string") return labels.get(value) ?? value;
    if (Array.isArray(value)) return value.map(relabel);
    if (!isRecord(value)) return value;
    return Object.fromEntries(
      Object.entries(value).map(([key, inner]) => [key, NOT_NAMES.has(key) ? inner : relabel(inner)]),
    );
  };
  return labels.size === 0 ? data : (relabel(data) as Data);
}
