import type { AnyFindings } from "../findings.js";
import { type Section, sheet } from "../outline.js";

/** What ran under each name, as the settings and the gateway have it. */
export function agentsSection({ systems }: AnyFindings): Section[] {
  if (!systems.some(({ seen }) => seen?.models.length)) return [];
  const rows = systems.map(({ name, harness = "", version = "", seen }) => [
    name,
    `${harness} ${harness === "command" ? "" : version}`.trim(),
    seen?.models.join(", ") ?? "",
    seen?.efforts.join(", ") ?? "",
  ]);
  return [
    {
      id: "agents",
      title: "What ran",
      tables: [sheet(["agent", "harness", "models called", "effort"], rows, 4)],
    },
  ];
}
