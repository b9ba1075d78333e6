import { axisX, axisY, cell } from "@observablehq/plot";
import type { JSX } from "preact";
import { Chart, fitted } from "./chart.js";
import type { PairsData, Separation } from "./chart-data.js";
import { Legend } from "./legend.js";

/** Dark to light, so that they differ in grey too. */
const SHADES: Record<Separation, string> = {
  established: "var(--good)",
  "separable alone": "color-mix(in srgb, var(--good) 42%, var(--panel))",
  "not separable": "var(--line)",
};
const SQUARE = { rx: 2, title: "label", fill: (pair: PairsData["pairs"][number]) => SHADES[pair.separation] };
const LARGEST_CELL = 22;

export function Pairs({ data: { names, pairs }, label }: { data: PairsData; label: string }): JSX.Element {
  const places = [...names.keys()];
  return (
    <>
      <Legend shades={SHADES} />
      <Chart
        label={label}
        draw={(width) => {
          const side = Math.min(LARGEST_CELL, (width * 0.6) / names.length);
          const marginLeft = Math.min(400, width - side * names.length);
          const rowHeight = Math.max(side, 15);
          const numbered = places.filter((at) => side >= 18 || at % 5 === 4);
          return {
            width: marginLeft + side * names.length,
            height: rowHeight * names.length + 20,
            marginLeft,
            marginRight: 0,
            marginTop: 20,
            marginBottom: 0,
            x: { domain: places, padding: 0.08, round: false },
            y: { domain: places, padding: 0.08, round: false },
            marks: [
              axisX(numbered, {
                anchor: "top",
                tickSize: 0,
                label: null,
                color: "var(--quiet)",
                fontSize: 11,
                text: (at: number) => at + 1,
              }),
              axisY({
                tickSize: 0,
                label: null,
                text: (at: number) => `${fitted(names[at] ?? "", marginLeft - 34)}  ${at + 1}`,
              }),
              cell(pairs, { ...SQUARE, x: "a", y: "b" }),
              cell(pairs, { ...SQUARE, x: "b", y: "a" }),
            ],
            color: { type: "identity" },
          };
        }}
      />
    </>
  );
}
