import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { Sheet } from "../../outline.js";

const ROWS_AT_FIRST = 15;

export function SheetView({
  sheet,
  label,
  folded,
}: {
  sheet: Sheet;
  label: string;
  folded: boolean;
}): JSX.Element {
  const { columns, rows } = sheet;
  const [whole, setWhole] = useState(rows.length <= ROWS_AT_FIRST + 3);
  const [sought, setSought] = useState("");
  const found = rows.filter((row) =>
    row.some((text, at) => columns[at]?.align !== "right" && text.toLowerCase().includes(sought)),
  );
  const table = (
    <>
      {rows.length > ROWS_AT_FIRST + 3 && (
        <div class="tools">
          <input
            type="search"
            aria-label={`Search ${label}`}
            placeholder="Search by name"
            onInput={(event) => setSought(event.currentTarget.value.trim().toLowerCase())}
          />
        </div>
      )}
      <Scroller label={label}>
        <table>
          <thead>
            <tr>
              {columns.map(({ title, align }) => (
                <th scope="col" class={align}>
                  {title}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {found.map((row, place) => (
              <tr class={whole || place < ROWS_AT_FIRST ? undefined : "beyond"}>
                {row.map((text, at) => (
                  <td class={columns[at]?.align}>{text}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {!whole && found.length > ROWS_AT_FIRST && (
        <button type="button" class="more" onClick={() => setWhole(true)}>
          {ROWS_AT_FIRST} of {found.length} rows. Show all
        </button>
      )}
      {sheet.legend && <p class="legend quiet">{sheet.legend}</p>}
    </>
  );
  return folded ? (
    <details class="figures">
      <summary>The figures</summary>
      {table}
    </details>
  ) : (
    table
  );
}

/** Lets a wide table scroll sideways, by keyboard too. */
export function Scroller({ label, children }: { label: string; children: JSX.Element }): JSX.Element {
  const focusable = { tabIndex: 0 };
  return (
    <section class="scroller" aria-label={label} {...focusable}>
      {children}
    </section>
  );
}
