import type { VariantFindings } from "../../analysis/variants/variants.js";
import { variantsWording } from "../../analysis/wording/variants.js";
import { signedPoints } from "../../domain/phrases.js";
import type { Section } from "./outline.js";

export function variantsSection(findings: VariantFindings | null): Section[] {
  if (!findings) return [];
  const { headline, tables, remarks } = variantsWording(findings);
  const panels = findings.variants
    .map(({ name }) => ({
      title: name,
      rows: findings.drops
        .filter(({ variant, type }) => variant === name && type === "all")
        .map(({ agent, drop, interval, established }) => ({
          name: agent,
          value: drop,
          ...interval,
          label: `${signedPoints(drop)}, ${established ? "" : "not "}established`,
          muted: !established,
        })),
    }))
    .filter(({ rows }) => rows.length > 0);
  return [
    {
      id: "variants",
      title: "Request variants",
      text: headline,
      ...(panels.length > 0 && {
        hint: "Points of pass rate lost against the original request. Right of the line is a loss.",
        chart: { kind: "intervals", unit: "gap", panels },
      }),
      tables: tables.map((table) => ({ ...table, legend: table.legend.join(" ") })),
      notes: remarks.flatMap(({ sentences }) => sentences),
    },
  ];
}
