import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { sum } from "../../../stats/summary.js";
import { AttemptDialog } from "./attempt-dialog.js";
import { Overview } from "./overview.js";
import type { MatrixData, PackedTask, TaskPage } from "./page-data.js";
import { Pager, usePages } from "./pager.js";
import { Scroller } from "./sheet-view.js";

const TASKS_A_PAGE = 15;
const SYSTEMS_A_PAGE = 6;
const MOST_CELLS_WITHOUT_OVERVIEW = 400;

export function Matrix({ matrix }: { matrix: MatrixData }): JSX.Element {
  const [filter, setFilter] = useState("");
  const [opened, setOpened] = useState<{
    task: MatrixData["tasks"][number];
    system: string;
    page: TaskPage;
  }>();
  const [column, setColumn] = useState("");
  const systems = usePages(
    matrix.systems.filter(({ name }) => name.toLowerCase().includes(column.toLowerCase())),
    SYSTEMS_A_PAGE,
  );
  const open = async (task: MatrixData["tasks"][number], system: string): Promise<void> => {
    if (task.page) setOpened({ task, system, page: await unpacked(task.page) });
  };
  const matching = matrix.tasks
    .map((task, at) => ({ ...task, at, split: splitAt(at, systems.items) }))
    .filter(({ id, title }) => `${id} ${title ?? ""}`.toLowerCase().includes(filter.toLowerCase()))
    .sort((a, b) => b.split - a.split);
  const tasks = usePages(matching, TASKS_A_PAGE);
  return (
    <>
      {matrix.tasks.length * matrix.systems.length > MOST_CELLS_WITHOUT_OVERVIEW && (
        <Overview matrix={matrix} />
      )}
      <div class="tools">
        <input
          type="search"
          aria-label="Find a task"
          placeholder="Find a task"
          onInput={(event) => setFilter(event.currentTarget.value)}
        />
        {matrix.systems.length > SYSTEMS_A_PAGE && (
          <input
            type="search"
            aria-label="Find a column"
            placeholder="Find a column"
            onInput={(event) => setColumn(event.currentTarget.value)}
          />
        )}
        <Pager pages={tasks} noun="Tasks" />
        <Pager pages={systems} noun="Columns" />
      </div>
      <Scroller label="Results by task">
        <table class="matrix" onKeyDown={moveAmongCells}>
          <thead>
            <tr>
              <th scope="col">Task</th>
              {systems.items.map(({ name }) => (
                <th scope="col" title={name}>
                  {name}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {tasks.items.map(({ id, at, title, page }) => (
              <tr>
                <th scope="row">
                  <bdi>{title ?? id}</bdi> {title && <code class="quiet">{id}</code>}
                </th>
                {systems.items.map((system) => (
                  <td>
                    <Cell
                      system={system}
                      at={at}
                      isTested={!matrix.untested.includes(at)}
                      onOpen={page === undefined ? undefined : () => open({ id, title, page }, system.name)}
                    />
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </Scroller>
      {matching.length === 0 && <p class="quiet">No task matches.</p>}
      {opened && <AttemptDialog {...opened} onClose={() => setOpened(undefined)} />}
    </>
  );
}

/** Passes times failures. */
function splitAt(at: number, systems: MatrixData["systems"]): number {
  const total = (counts: "passes" | "scored"): number =>
    sum(systems.map((system) => system[counts][at] ?? 0));
  return total("passes") * (total("scored") - total("passes"));
}

async function unpacked(page: PackedTask): Promise<TaskPage> {
  if (typeof page !== "string") return page;
  const bytes = Uint8Array.from(atob(document.getElementById(page)?.textContent ?? ""), (letter) =>
    letter.charCodeAt(0),
  );
  return await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

interface CellProps {
  system: MatrixData["systems"][number];
  /** The task's place in the matrix. */
  at: number;
  isTested: boolean;
  onOpen: (() => void) | undefined;
}

function Cell({ system, at, isTested, onOpen }: CellProps): JSX.Element {
  const [tone, text] = lookOf(system.passes[at] ?? 0, system.scored[at] ?? 0, system.unscored[at] ?? 0);
  const verdict = system.verdicts[at];
  if (!text || !onOpen) return <span class={`cell ${tone}`}>{text || "not run"}</span>;
  return (
    <button type="button" class={`cell ${tone}`} aria-haspopup="dialog" onClick={onOpen}>
      {isTested ? text : "no tests"} {verdict && <small>{verdict}</small>}
    </button>
  );
}

function lookOf(passes: number, scored: number, unscored: number): [tone: string, text: string] {
  if (scored === 0) return ["", unscored > 0 ? "no verdict" : ""];
  if (scored === 1) return passes === 1 ? ["good", "✓ pass"] : ["bad", "✗ fail"];
  const count = `${passes} of ${scored}`;
  if (passes === scored) return ["good", `✓ ${count}`];
  return passes === 0 ? ["bad", `✗ ${count}`] : ["middling", count];
}

const ARROWS: Record<string, [rows: number, columns: number]> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

function moveAmongCells(event: KeyboardEvent): void {
  const step = ARROWS[event.key];
  const cell = (event.target as HTMLElement).closest("td");
  const row = cell?.closest("tr");
  if (!step || !cell || !row) return;
  event.preventDefault();
  row
    .closest("table")
    ?.rows[row.rowIndex + step[0]]?.cells[cell.cellIndex + step[1]]?.querySelector("button")
    ?.focus();
}
