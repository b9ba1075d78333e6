import { raster } from "@observablehq/plot";
import type { JSX } from "preact";
import { useMemo } from "preact/hooks";
import { Chart } from "../../../ui/charts/chart.js";
import { Legend } from "../../../ui/charts/legend.js";
import type { MatrixData } from "./page-data.js";

/** Fixed colours, since a canvas does not follow the theme. They differ in lightness, and from both backgrounds. */
const SOLVED = "#1f5fbf";
const UNSOLVED = "#f7d9bd";

/** A matrix that is too large for a table, at a glance: a pixel a cell, with the easiest tasks on the left. */
export function Overview({ matrix: { tasks, systems } }: { matrix: MatrixData }): JSX.Element {
  const chart = useMemo(() => {
    const rates = systems.map(({ passes, scored }) => passes.map((count, at) => count / (scored[at] ?? 0)));
    const ease = tasks.map((_, at) => rates.reduce((total, row) => total + (row[at] || 0), 0));
    const order = [...tasks.keys()].sort((a, b) => (ease[b] ?? 0) - (ease[a] ?? 0));
    const cells = rates.flatMap((row) => order.map((at) => row[at]));
    return (
      <Chart
        label="Every result at a glance"
        draw={() => ({
          height: Math.min(340, 90 + systems.length * 12),
          marginLeft: 22,
          marginRight: 14,
          marginBottom: 38,
          x: { label: "Tasks, easiest first", labelAnchor: "center", labelArrow: false, tickSize: 0 },
          y: { label: "Best first", labelAnchor: "center", labelArrow: false, reverse: true, ticks: [] },
          color: { domain: [0, 1], range: [UNSOLVED, SOLVED] },
          marks: [
            raster(cells, { width: tasks.length, height: systems.length, imageRendering: "pixelated" }),
          ],
        })}
      />
    );
  }, [tasks, systems]);
  return (
    <>
      <Legend shades={{ solved: SOLVED, "not solved": UNSOLVED, "no verdict": "transparent" }} />
      {chart}
    </>
  );
}
