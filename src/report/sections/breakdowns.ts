import type { Breakdown } from "../../analysis/breakdown.js";
import { counted } from "../../domain/figures.js";
import type { AnyFindings } from "../findings.js";
import { rateWhisker, rateWithRange, type Section, sheet } from "../outline.js";

export function breakdownSections({ breakdowns }: AnyFindings): Section[] {
  const caution =
    "Groups are small and none of these gaps is tested, so read them as leads and not as findings.";
  return breakdowns.map(({ feature, groups }, at) => ({
    id: `by-${feature}`,
    title: `By ${feature === "size" ? "size of the human's fix" : feature}`,
    hint: at === 0 ? caution : undefined,
    chart: {
      kind: "intervals",
      unit: "rate",
      panels: groups.map(({ name, tasks, systems }) => ({
        title: groupTitle(feature, name),
        note: counted(tasks, "task"),
        rows: systems.map((system) => rateWhisker(system.name, system.score, system.interval)),
      })),
    },
    tables: [
      {
        ...sheet(
          ["Group", "Tasks", ...(groups[0]?.systems ?? []).map(({ name }) => name)],
          groups.map(({ name, tasks, systems }) => [
            groupTitle(feature, name),
            String(tasks),
            ...systems.map(({ score, interval }) => rateWithRange(score, interval)),
          ]),
        ),
        legend: "None of these gaps is tested.",
      },
    ],
    folded: true,
  }));
}

function groupTitle(feature: Breakdown["feature"], name: string | null): string {
  if (name === null) return "All others";
  if (feature === "size") return `${name} lines`;
  return feature === "type" ? `${name}s` : name;
}
