import type { ComponentChildren, JSX } from "preact";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { highlighted, type Piece } from "./highlight.js";
import { type ChangedSpan, changedSpans } from "./marks.js";
import type { DiffRow } from "./segments.js";

const ROWS_IN_BLOCK = 200;
const ROW_HEIGHT_REM = 1.35;
const TONES = { "+": "good", "-": "bad", " ": "" };

/** Lines of a diff, in blocks. Every line is on the page for searching, and a block is coloured as it comes near. */
export function Rows({ rows, path }: { rows: DiffRow[]; path: string }): JSX.Element {
  return useMemo(
    () => (
      <>
        {Array.from({ length: Math.ceil(rows.length / ROWS_IN_BLOCK) }, (_, block) => (
          <Block rows={rows.slice(block * ROWS_IN_BLOCK, (block + 1) * ROWS_IN_BLOCK)} path={path} />
        ))}
      </>
    ),
    [rows, path],
  );
}

function Block({ rows, path }: { rows: DiffRow[]; path: string }): JSX.Element {
  const element = useRef<HTMLDivElement>(null);
  const [near, setNear] = useState(false);
  useEffect(() => {
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setNear(true),
      { rootMargin: "100%" },
    );
    if (element.current) observer.observe(element.current);
    return () => observer.disconnect();
  }, []);
  const coloured = near ? highlighted(rows, path) : undefined;
  const spans = near ? changedSpans(rows) : undefined;
  return (
    <div
      class="rows"
      ref={element}
      style={{ containIntrinsicHeight: `auto ${rows.length * ROW_HEIGHT_REM}rem` }}
    >
      {coloured ? (
        rows.map((row) => (
          <div class={`row ${TONES[row.sign]}`}>
            <i aria-hidden="true">{row.before}</i>
            <i aria-hidden="true">{row.after}</i>
            <i>{row.sign === "-" ? "−" : row.sign}</i>
            <code>
              {marked(coloured.get(row) ?? [{ text: row.text, classes: "" }], spans?.get(row) ?? [])}
              {row.ending && <span class="ending">{row.ending}</span>}
            </code>
          </div>
        ))
      ) : (
        <pre>{rows.map(({ sign, text }) => sign + text).join("\n")}</pre>
      )}
    </div>
  );
}

/** A line's coloured pieces, cut where a changed span begins or ends. */
function marked(pieces: Piece[], spans: ChangedSpan[]): ComponentChildren {
  let offset = 0;
  return pieces.map(({ text, classes }) => {
    const start = offset;
    offset += text.length;
    const cuts = [0, ...spans.flat().map((place) => Math.max(0, place - start)), text.length];
    const parts = cuts.slice(1).map((end, at) => {
      const part = text.slice(cuts[at], end);
      return part && at % 2 === 1 ? <mark>{part}</mark> : part;
    });
    return classes ? <span class={classes}>{parts}</span> : parts;
  });
}
