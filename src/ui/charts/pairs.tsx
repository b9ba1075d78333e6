import { axisX, axisY, cell } from "@observablehq/plot";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../domain/figures.js";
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

export function Pairs({
  data: { names, pairs, everyone },
  label,
}: {
  data: PairsData;
  label: string;
}): JSX.Element {
  const places = [...names.keys()];
  return (
    <>
      <Rivals everyone={everyone} />
      <Legend shades={SHADES} />
      <Chart
        label={label}
        draw={(width) => {
          const side = Math.min(LARGEST_CELL, (width * 0.6) / names.length);
          const marginLeft = Math.min(400, width - side * names.length);
          const rowHeight = Math.max(side, 15);
          const numbered = places.filter((at) => side >= 18 || at % 5 === 4);
          const shown = fitted(names, marginLeft - 34);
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
                text: (at: number) => `${shown[at]}  ${at + 1}`,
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

const MOST_FOUND = 5;

/** Finds any system, by a part of its name or by its place, and names those that it cannot be told from. */
function Rivals({ everyone }: Pick<PairsData, "everyone">): JSX.Element {
  const [sought, setSought] = useState("");
  const placed = everyone.map((system, at) => ({ ...system, place: at + 1 }));
  const isExact = ({ name, place }: (typeof placed)[number]): boolean =>
    [name.toLowerCase(), `${place}`].includes(sought);
  const found = placed
    .filter((system) => sought && (isExact(system) || system.name.toLowerCase().includes(sought)))
    .sort((a, b) => Number(isExact(b)) - Number(isExact(a)));
  return (
    <div class="rivals">
      <input
        type="search"
        aria-label="Find a system"
        placeholder="Find a system, by name or place"
        onInput={(event) => setSought(event.currentTarget.value.trim().toLowerCase())}
      />
      <div role="status">
        {found.slice(0, MOST_FOUND).map(({ name, score, place, rivals }, at) => (
          <details open={at === 0}>
            <summary>
              <b>{name}</b> scores {score}, in place {place} of {everyone.length}. It cannot be told from{" "}
              {counted(rivals.length, "other")}.
            </summary>
            <ol>
              {rivals.map((rival) => (
                <li value={rival + 1}>
                  {everyone[rival]?.name} <span class="quiet">{everyone[rival]?.score}</span>
                </li>
              ))}
            </ol>
          </details>
        ))}
        {found.length > MOST_FOUND && <p class="quiet">{found.length - MOST_FOUND} more match.</p>}
        {sought && found.length === 0 && <p class="quiet">Nothing matches.</p>}
      </div>
    </div>
  );
}
