import { percent } from "../../../domain/figures.js";
import { quoted } from "../../files/json.js";
import { type Notice, warning } from "../../notice.js";
import type { Entry } from "../reader.js";

/** Warns of each score that its instances do not bear out, and drops entries whose instances are plainly broken. */
export function reconciled(entries: Entry[], notices: Notice[]): Entry[] {
  return entries.filter(({ claim, trials, system }) => {
    if (!claim) return true;
    const solved = trials.filter(({ resolved }) => resolved).length;
    const judged = trials.filter(({ resolved, cause }) => resolved !== null && !cause).length;
    // Sources differ on whether a trial without a verdict counts.
    const rates = [solved / trials.length, solved / judged];
    if (rates.some((rate) => Math.abs(rate - claim.rate) <= claim.tolerance + 1e-9)) return true;
    const shown = `${solved} solved of ${trials.length}, ${percent(solved / trials.length)}`;
    const outcome = solved > 0 ? "The instances were used." : "The entry was left out.";
    notices.push(
      warning(
        `${claim.place} gives ${quoted(system.name)} ${percent(claim.rate)}, but its instances show ${shown}. ${outcome}`,
      ),
    );
    return solved > 0;
  });
}
