import { axisX, dot, type PlotOptions, ruleX, ruleY, text } from "@observablehq/plot";
import type { JSX } from "preact";
import { Chart, tone, widthOf, wrapped } from "./chart.js";
import type { IntervalsData, Whisker } from "./chart-data.js";

const LINE_HEIGHT = 15;
const ROW_PADDING = 27;
const AXIS_HEIGHT = 26;
const TRACK = { strokeWidth: 8, strokeLinecap: "round" };

export function Intervals({
  data: { unit, panels },
  label,
}: {
  data: IntervalsData;
  label: string;
}): JSX.Element {
  const reach = Math.max(
    0.05,
    ...panels.flatMap(({ rows }) => rows.flatMap(({ low, high }) => [-low, high])),
  );
  const domain = unit === "rate" ? [0, 1] : [-reach, reach];
  return (
    <div class="panels">
      {panels.map(({ title, note, rows }) => (
        <div>
          {title && <h3>{title}</h3>}
          {note && <p class="quiet">{note}</p>}
          {rows.length > 0 && (
            <Chart
              label={[label, title].filter(Boolean).join(": ")}
              draw={(width) => whiskers(rows, unit, domain, width)}
            />
          )}
        </div>
      ))}
    </div>
  );
}

/** Each name stands above its bar, so that long names and narrow screens leave the scale its whole width. */
function whiskers(
  given: Whisker[],
  unit: IntervalsData["unit"],
  domain: number[],
  width: number,
): PlotOptions {
  const beside = width - 40 - Math.max(...given.map(({ label }) => widthOf(label)));
  // Where a figure leaves its name little room, it gets a line of its own.
  const isStacked = beside < width / 2;
  const names = wrapped(
    given.map(({ name }) => name),
    isStacked ? width - 30 : beside,
  );
  let y = 0;
  const rows = given.map((row, at) => {
    const lines = [...(names[at] ?? []), ...(isStacked ? [" "] : [])];
    y += lines.length * LINE_HEIGHT + ROW_PADDING;
    return { ...row, name: lines.join("\n"), y: y - 14 };
  });
  const above = { y: "y", dy: -12, lineAnchor: "bottom", lineHeight: 1.2 } as const;
  const isRate = unit === "rate";
  const tickFormat = (value: number): string =>
    isRate
      ? `${value * 100}%`
      : Math.round(value * 100).toLocaleString("en-US", { signDisplay: "exceptZero" });
  return {
    height: y + AXIS_HEIGHT,
    marginLeft: 12,
    marginRight: 18,
    marginTop: 0,
    marginBottom: AXIS_HEIGHT,
    x: { domain },
    y: { type: "identity", axis: null },
    marks: [
      axisX({ ticks: isRate ? [0, 0.25, 0.5, 0.75, 1] : 5, tickSize: 0, color: "var(--quiet)", tickFormat }),
      ruleY(rows, { ...TRACK, y: "y", stroke: "var(--sunken)" }),
      ruleY(rows, { ...TRACK, y: "y", x1: "low", x2: "high", stroke: tone, strokeOpacity: 0.4 }),
      isRate ? null : ruleX(rows, { x: 0, y1: (row) => row.y - 8, y2: (row) => row.y + 8 }),
      dot(rows, { y: "y", x: "value", fill: tone, stroke: "var(--panel)", r: 6 }),
      text(rows, { ...above, frameAnchor: "left", dx: -4, text: "name", fontWeight: 600 }),
      text(rows, { ...above, frameAnchor: "right", dx: 4, text: "label", fill: "var(--quiet)" }),
    ],
  };
}
