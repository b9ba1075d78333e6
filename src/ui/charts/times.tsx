import { dot, ruleX, ruleY, text } from "@observablehq/plot";
import type { JSX } from "preact";
import { duration } from "../../domain/figures.js";
import { Chart, fitted, tone } from "./chart.js";
import type { TimesData } from "./chart-data.js";

const ROW_HEIGHT = 48;

/** A dot for each review, and a bar at each author's median. */
export function Times({ data, label }: { data: TimesData; label: string }): JSX.Element {
  const rows = data.rows.map((row, at) => ({ ...row, at }));
  const reviews = rows.flatMap(({ seconds, at, muted }) => seconds.map((time) => ({ time, at, muted })));
  const unit = reviews.some(({ time }) => time > 150)
    ? { seconds: 60, name: "m" }
    : { seconds: 1, name: "s" };
  type Row = (typeof rows)[number];
  return (
    <Chart
      label={label}
      draw={(width) => ({
        height: rows.length * ROW_HEIGHT + 26,
        marginLeft: 12,
        marginRight: 18,
        marginTop: 0,
        marginBottom: 26,
        x: {
          zero: true,
          nice: true,
          ticks: 5,
          tickSize: 0,
          label: null,
          transform: (time: number) => time / unit.seconds,
          tickFormat: (time: number) => `${time}${unit.name}`,
        },
        y: { domain: [rows.length - 0.7, -0.7], axis: null },
        marks: [
          ruleY(rows, { y: "at", stroke: "var(--line)" }),
          dot(reviews, { x: "time", y: "at", fill: tone, fillOpacity: 0.45, r: 5 }),
          ruleX(rows, {
            x: "median",
            y1: ({ at }: Row) => at - 0.2,
            y2: ({ at }: Row) => at + 0.2,
            strokeWidth: 3,
          }),
          text(rows, {
            y: "at",
            dy: -19,
            dx: -4,
            frameAnchor: "left",
            fontWeight: 600,
            text: fitted(
              rows.map(({ name }) => name),
              width - 160,
            ),
          }),
          text(rows, {
            y: "at",
            dy: -19,
            dx: 4,
            frameAnchor: "right",
            fill: "var(--quiet)",
            text: ({ median }: Row) => `median ${duration(median)}`,
          }),
        ],
      })}
    />
  );
}
