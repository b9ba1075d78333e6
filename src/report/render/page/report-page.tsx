import type { JSX } from "preact";
import type { ChartData } from "../../../ui/charts/chart-data.js";
import { Cost } from "../../../ui/charts/cost.js";
import { Intervals } from "../../../ui/charts/intervals.js";
import { Pairs } from "../../../ui/charts/pairs.js";
import { Times } from "../../../ui/charts/times.js";
import { DEMO_LABEL } from "../../outline.js";
import { Decision, inline, Points } from "./decision.js";
import { Matrix } from "./matrix.js";
import { MATRIX_SECTION, type ReportPageData } from "./page-data.js";
import { SheetView } from "./sheet-view.js";

export function ReportPage({ data }: { data: ReportPageData }): JSX.Element {
  const { title, subtitle, headline, summary, notices, sections } = data;
  return (
    <>
      <header>
        <p class="brand">
          mergerate <span class="quiet">/ {title}</span>
        </p>
        <p class="quiet">{subtitle}</p>
      </header>
      <nav aria-label="Sections">
        <a href="#decision">The decision</a>
        {sections.map(({ id, title: name }) => (
          <a href={`#${id}`}>{name}</a>
        ))}
      </nav>
      <main>
        {summary?.demo && <section class="panel notices">{DEMO_LABEL}</section>}
        <Decision headline={headline} summary={summary} />
        {notices.length > 0 && (
          <section id="notices" class="panel notices">
            <h2>Take care</h2>
            <Points sentences={notices.map(({ message }) => message)} />
          </section>
        )}
        {sections.map(
          ({ id, title: name, text = [], hint, chart, tables = [], folded = false, notes = [] }) => (
            <section id={id} class="panel">
              <h2>{name}</h2>
              {[...text, hint].map((words) => words && <p class="prose">{inline(words)}</p>)}
              {chart && <AnyChart data={chart} label={name} />}
              {id === MATRIX_SECTION && <Matrix matrix={data.matrix} />}
              {tables.map(
                (table, at) =>
                  table.rows.length > 0 && (
                    <SheetView sheet={table} label={`${name}, table ${at + 1}`} folded={folded} />
                  ),
              )}
              <Points sentences={notes} />
            </section>
          ),
        )}
      </main>
      <footer class="quiet">
        Every interval is a 95% interval. “Not separable” means that these tasks cannot tell, not that two are
        equal.
      </footer>
    </>
  );
}

function AnyChart({ data, label }: { data: ChartData; label: string }): JSX.Element {
  switch (data.kind) {
    case "intervals":
      return <Intervals data={data} label={label} />;
    case "pairs":
      return <Pairs data={data} label={label} />;
    case "cost":
      return <Cost data={data} label={label} />;
    case "times":
      return <Times data={data} label={label} />;
  }
}
