import { counted } from "../../../domain/figures.js";
import { type Notice, warning } from "../../notice.js";
import type { Row } from "../../table/grid.js";
import type { Table } from "../../table/table.js";

/**
 * Our own CSV of trials says why each was run. Those that were chosen on earlier results enter no rate, and a race
 * stopped on what it saw, so only a test that holds over every look suits it.
 */
export function byPurpose(table: Table): { leftOut: Set<Row>; growing: boolean; notices: Notice[] } {
  const purpose = table.find(["ending"]) && table.find(["purpose"]);
  const rowsFor = (...purposes: string[]): Row[] =>
    purpose ? table.rows.filter((row) => purposes.includes(purpose.text(row).toLowerCase())) : [];
  const [chosen, raced] = [rowsFor("rerun", "core"), rowsFor("race")];
  const notices: Notice[] = [];
  if (chosen.length > 0)
    notices.push(
      warning(`${table.place}: left out ${counted(chosen.length, "trial")} chosen on earlier results.`),
    );
  if (raced.length > 0) {
    notices.push(
      warning(
        `${table.place} holds ${counted(raced.length, "trial")} of a race, which stopped on what it saw. The claims allow for that, but a stopped agent's rate may run low.`,
      ),
    );
  }
  return { leftOut: new Set(chosen), growing: raced.length > 0, notices };
}
