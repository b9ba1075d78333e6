import type { ComponentChildren, JSX } from "preact";
import { useState } from "preact/hooks";
import { recommend } from "../../../analysis/decision/recommend.js";
import { counted, usd } from "../../../domain/figures.js";
import { sentences } from "../../../domain/phrases.js";
import { type Headline, type Sheet, type Summary, sheet, withCommands } from "../../outline.js";
import { answerOf } from "../../sections/answer.js";
import { SheetView } from "./sheet-view.js";

const MOST_ROWS = 8;

/** The summary that opens the page. It chooses again as the reader changes the worth or the volume. */
export function Decision({
  headline,
  summary,
}: {
  headline: Headline;
  summary: Summary | undefined;
}): JSX.Element {
  const stated = summary?.choice?.recommendation.worth ?? undefined;
  const [worth, setWorth] = useState(stated);
  const [volume, setVolume] = useState(summary?.tasksPerMonth);
  const tasks = volume ?? summary?.tasksPerMonth ?? 0;
  const { badges, title, figures, text, next } = (summary && chosenAgain(summary, worth, tasks)) ?? headline;
  const evidence = summary?.choice?.recommendation.evidence;
  return (
    <section id="decision" class="panel decision">
      <p class="badges">
        <span class="label">The decision</span>
        {badges.map((badge) => (
          <span class={`badge ${badge.tone}`}>{badge.text}</span>
        ))}
      </p>
      <h1 aria-live="polite">{title}</h1>
      {figures.length > 0 && (
        <dl>
          {figures.map(({ label, value, note }) => (
            <div>
              <dt>{label}</dt>
              <dd>
                <b>{value}</b> {note}
              </dd>
            </div>
          ))}
        </dl>
      )}
      <Points sentences={text} />
      {next && (
        <p>
          <b>Next:</b> {inline(next)}
        </p>
      )}
      {summary?.agents.some(({ cost }) => cost !== null) && (
        <div class="terms">
          {evidence?.systems.every(({ cost }) => cost !== null) && (
            <Amount
              label={`A ${evidence.reviewed ? "clean merge" : "solved task"} is worth $`}
              initial={stated}
              onChange={setWorth}
            />
          )}
          <Amount label="Tasks a month" initial={summary.tasksPerMonth} onChange={setVolume} />
          {summary.tasksPerSeat && (
            <span>That fills {counted(Number((tasks / summary.tasksPerSeat).toFixed(1)), "seat")}.</span>
          )}
          <span class="quiet">
            {worth === stated
              ? "Try your own figures."
              : "Only this summary follows your figures, and it does not test the lead again."}
          </span>
        </div>
      )}
      {summary &&
        summary.agents.length > 0 &&
        tablesOf(summary, tasks).map(
          ([label, table]) =>
            table.columns.length > 1 && <SheetView sheet={table} label={label} folded={false} />,
        )}
      {summary?.order && <p>{summary.order}</p>}
      {summary && <p class="legend quiet">{summary.facts.join(" · ")}</p>}
    </section>
  );
}

function chosenAgain({ choice }: Summary, worth: number | undefined, tasksPerMonth: number): Headline | null {
  if (!choice) return null;
  const { recommendation: first, grounds } = choice;
  const isAsStated = worth === (first.worth ?? undefined);
  const pick = isAsStated ? (first.withoutPrior ?? first).pick : null;
  const again = recommend(first.evidence, { worth, tasksPerMonth, pick, prior: first.prior ?? undefined });
  return again && answerOf(again, isAsStated ? grounds : { ...grounds, proof: null }, tasksPerMonth);
}

/** The figures come first and apart, so that a phone shows them. */
function tablesOf({ table, agents }: Summary, tasks: number): [label: string, Sheet][] {
  const titles = table.columns.map(({ title }) => title);
  const shown = agents.slice(0, MOST_ROWS);
  const figures = shown.map(({ cost }, place) => [
    ...(table.rows[place] ?? []),
    cost === null ? "" : usd(cost * tasks),
  ]);
  const setUps = shown.map(({ name, setUp }) => [name, ...setUp]);
  const legend = sentences(
    shown.length < agents.length && `The first ${shown.length} of ${agents.length}.`,
    table.legend,
  ).join(" ");
  return [
    ["Summary", { ...sheet([...titles, "cost a month"], figures), legend }],
    ["Set-ups", sheet([titles[0] ?? "", "model", "effort", "program and version"], setUps, 4)],
  ];
}

interface AmountProps {
  label: string;
  initial: number | undefined;
  onChange(amount: number | undefined): void;
}

function Amount({ label, initial, onChange }: AmountProps): JSX.Element {
  return (
    <label>
      {label}{" "}
      <input
        type="number"
        min="0"
        step="any"
        placeholder="not set"
        defaultValue={initial}
        onInput={({ currentTarget: { valueAsNumber } }) =>
          onChange(valueAsNumber > 0 ? valueAsNumber : undefined)
        }
      />
    </label>
  );
}

export function inline(sentence: string): ComponentChildren {
  return withCommands(
    sentence,
    (words) => words,
    (command) => <code>{command}</code>,
  );
}

export function Points({ sentences }: { sentences: string[] }): JSX.Element | null {
  if (sentences.length === 0) return null;
  return (
    <ul class="points">
      {sentences.map((sentence) => (
        <li>{inline(sentence)}</li>
      ))}
    </ul>
  );
}
