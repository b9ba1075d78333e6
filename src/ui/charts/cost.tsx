import { dot, line, ruleX, text } from "@observablehq/plot";
import type { JSX } from "preact";
import { percent, usd } from "../../domain/figures.js";
import { groupBy } from "../../domain/group-by.js";
import { Chart, tone } from "./chart.js";
import type { CostData } from "./chart-data.js";

type Point = CostData["points"][number];

/** Beyond this many, only the frontier has numbers and intervals. */
const MOST_NUMBERED = 8;

/** Points are numbered, with a key below, since names beside them would collide. */
export function Cost({ data, label }: { data: CostData; label: string }): JSX.Element {
  // Those that tie are one point, with all their names.
  const points = [...groupBy(data.points, ({ cost, score }) => `${cost} ${score}`).values()]
    .flatMap(([first, ...others]) =>
      first ? { ...first, name: [first, ...others].map(({ name }) => name).join(", ") } : [],
    )
    .sort((a, b) => a.cost - b.cost);
  const frontier = points.filter(({ onFrontier }) => onFrontier);
  const numbered = points.length <= MOST_NUMBERED ? points : frontier;
  const least = points[0]?.cost ?? 0;
  const most = points.at(-1)?.cost ?? 0;
  const scale = least > 0 && most / least > 20 ? { type: "log" as const } : { zero: true };
  const colour = ({ onFrontier }: Point): string => tone({ muted: !onFrontier });
  const at = {
    x: "cost",
    y: "score",
    title: ({ name, score, cost }: Point) => `${name}: ${percent(score)}, ${usd(cost)} a task`,
  };
  return (
    <>
      <Chart
        label={label}
        draw={() => ({
          height: 300,
          marginLeft: 44,
          marginBottom: 42,
          marginTop: 26,
          inset: 14,
          x: {
            ...scale,
            ticks: 5,
            tickSize: 0,
            label: "Cost a task",
            labelAnchor: "center",
            labelArrow: false,
            tickFormat: usd,
          },
          y: {
            grid: true,
            ticks: 5,
            tickSize: 0,
            label: "Pass rate",
            labelArrow: false,
            tickFormat: (rate: number) => percent(rate, 0),
          },
          marks: [
            line(frontier, {
              x: "cost",
              y: "score",
              stroke: tone({}),
              strokeWidth: 1,
              strokeDasharray: "3 4",
            }),
            ruleX(numbered, {
              x: "cost",
              y1: "low",
              y2: "high",
              stroke: colour,
              strokeOpacity: 0.3,
              strokeWidth: 6,
              strokeLinecap: "round",
            }),
            dot(points, { ...at, fill: colour, r: 4 }),
            dot(numbered, { ...at, fill: colour, stroke: "var(--panel)", r: 11 }),
            text(numbered, { ...at, text: (_, place) => place + 1, fill: "var(--panel)", fontWeight: 700 }),
          ],
        })}
      />
      <p class="legend">
        {numbered.map((point, place) => (
          <span>
            <b style={{ background: colour(point) }}>{place + 1}</b> {point.name}
          </span>
        ))}
      </p>
    </>
  );
}
