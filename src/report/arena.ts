import type { ArenaFindings, ArenaGap, ArenaRating } from "../analysis/arena/findings.js";
import { counted } from "../domain/figures.js";
import { listed, sentences } from "../domain/phrases.js";
import type { Interval } from "../stats/interval.js";
import { blocks, printable, prose, shortened, type Terminal, type TextColumn, table } from "./terminal.js";

const MOST_NAMED = 4;
const MOST_SUGGESTED = 3;
const LONGEST_PROMPT = 40;
/** Below this, the number of prompts limits the intervals more than the number of votes. */
const FEW_PROMPTS = 30;

const COLUMNS: TextColumn[] = [
  { title: "Model" },
  { title: "Rating", align: "right" },
  { title: "95% interval", align: "right" },
  { title: "Gap to next", align: "right" },
  { title: "Decisive", align: "right" },
  { title: "Effective", align: "right" },
  { title: "" },
];

const TERMS =
  "Rating: 1000 is average, and a model 100 ahead wins 64% of votes. Decisive: votes between a model and the next that were no tie. Effective: as many independent votes as those are worth, since votes on one prompt move together. Separable: chance alone would rarely give that gap.";

export function arenaText(findings: ArenaFindings, top: number, terminal: Terminal): string {
  const { ratings, adjacent } = findings;
  const rows = ratings.slice(0, top).map((rating) => rowOf(rating, findings));
  const more =
    ratings.length > top ? `\n… and ${counted(ratings.length - top, "more model")}; --top shows them.` : "";
  const separable = adjacent.filter((gap) => gap.separable).length;
  const prompts = findings.prompts === null ? "" : ` over ${counted(findings.prompts, "prompt")}`;
  const size = `${counted(findings.votes, "vote")} on ${counted(ratings.length, "model")}${prompts}, ${findings.decisive.toLocaleString("en-US")} of them decisive. Neighbours that are separable: ${separable} of ${counted(adjacent.length, "pair")}.`;
  const lines = (some: string[]): string => prose(some.join("\n"), terminal);
  return blocks(
    `${terminal.colors.bold(lines([conclusion(findings)]))}\n${lines([size])}`,
    table(COLUMNS, rows, terminal) + more,
    terminal.colors.yellow(lines(cautions(findings))),
    lines(suggestions(findings)),
    terminal.colors.dim(lines([TERMS])),
  );
}

function conclusion({ shortlist, groups }: ArenaFindings): string {
  const [leader, ...rivals] = shortlist;
  if (groups.length > 1) {
    const leaders = listed(
      groups.map(([best = ""]) => best),
      MOST_NAMED,
    );
    return `The votes name no leader: the models fall into ${groups.length} groups that never met, led by ${leaders}.`;
  }
  if (rivals.length === 0) return `${leader} leads, and the votes separate it from every other model.`;
  return `${leader} is rated highest, but the votes do not separate it from ${listed(rivals, MOST_NAMED)}.`;
}

function rowOf(rating: ArenaRating, { adjacent, groups }: ArenaFindings): string[] {
  const gap = adjacent.find(({ a }) => a === rating.name);
  const name = printable(rating.name) + (groups.length > 1 ? ` (group ${rating.group})` : "");
  return [name, rating.rating.toFixed(0), span(rating.interval), ...(gap ? gapCells(gap) : [])];
}

function gapCells(gap: ArenaGap): string[] {
  const reach = gap.interval ? ` ± ${(gap.interval.high - gap.gap).toFixed(0)}` : "";
  const marks = sentences(
    gap.separable && "separable",
    gap.indirect && "indirect",
    gap.setup === "differs" && "setups differ",
  );
  return [
    Math.abs(gap.gap).toFixed(0) + reach,
    `${gap.decisive}`,
    gap.effective.toFixed(1),
    marks.join(", "),
  ];
}

function span(interval: Interval | null): string {
  return interval ? `${interval.low.toFixed(0)} to ${interval.high.toFixed(0)}` : "unknown";
}

function cautions({ setups, neverLost, neverWon, prompts, adjacent }: ArenaFindings): string[] {
  return sentences(
    neverLost.length > 0 && `Never lost, so the rating may be far too low: ${listed(neverLost, MOST_NAMED)}.`,
    neverWon.length > 0 && `Never won, so the rating may be far too high: ${listed(neverWon, MOST_NAMED)}.`,
    setups.differs > 0 &&
      `The two sides had different templates or system prompts in ${counted(setups.differs, "vote")}, so a gap may belong to the setup and not the model.`,
    setups["not-logged"] > 0 &&
      `The template or system prompt was not logged for ${counted(setups["not-logged"], "vote")}, so these ratings may not carry over to your own setup.`,
    prompts === null &&
      "No column names the prompt. If votes share prompts, the intervals are too narrow; pass --prompt-column.",
    adjacent.some(({ indirect }) => indirect) &&
      "An indirect gap has no vote between its two models, and rests on their results against others.",
  );
}

function suggestions({ next, prompts }: ArenaFindings): string[] {
  const pairs = next.pairs.slice(0, MOST_SUGGESTED).map(({ a, b }) => `${a} against ${b}`);
  const telling = next.prompts
    .slice(0, MOST_SUGGESTED)
    .map(
      ({ prompt, decisive, votes }) =>
        `${JSON.stringify(shortened(prompt, LONGEST_PROMPT))} (${decisive} of ${votes} decisive)`,
    );
  if (pairs.length === 0) return [];
  const few =
    prompts !== null && prompts < FEW_PROMPTS
      ? " New prompts like them will help more than new votes on them."
      : "";
  return sentences(
    `Sample next: ${pairs.join("; ")}.`,
    telling.length > 0 && `Prompts that best tell the leading models apart: ${telling.join(", ")}.${few}`,
  );
}
