import { counted, duration, percent } from "../domain/figures.js";
import { FORGES } from "../domain/pull-request.js";
import type { LiveAuthor, LiveFindings, LiveRate } from "../live/findings.js";
import { plainTable, prose, type Terminal } from "./terminal.js";

const MONTHS_SHOWN = 6;
const OUTCOME_TITLES = ["Clean rate", "95% interval", "Clean", "Edits", "Unknown", "Closed", "Open"];
const COST_TITLES = ["Rounds", "To merge", "Reverted"];

const TERMS =
  "Clean: merged with no round of review and no commit by anyone else, as a share of those merged or closed. Unknown: merged, but a force-push or a shared identity hides who edited, so the rate is a range. Rounds: how often a merged one went back to its author, on average. To merge: the median time from opening.";

export function liveText(findings: LiveFindings, terminal: Terminal): string {
  const { authors, pullRequests, repository, since, syncedAt, otherBots } = findings;
  const { pullRequest } = FORGES[findings.forge];
  const say = (text: string): string => prose(text, terminal);
  const period = `${repository} from ${since.slice(0, 10)} to ${syncedAt.slice(0, 10)}`;
  if (authors.length === 0)
    return say(`No person or agent opened a ${pullRequest} on ${period}. --since looks further back.`);
  const bots = otherBots > 0 ? `, leaving out ${otherBots} by other bots` : "";
  const months = [...new Set(authors.flatMap(({ trend }) => trend.map(({ month }) => month)))]
    .sort()
    .slice(-MONTHS_SHOWN);
  const byAuthor = (corner: string, titles: string[], cells: (author: LiveAuthor) => string[]): string =>
    plainTable(
      [corner, ...titles],
      authors.map((author) => [liveName(author), ...cells(author)]),
      terminal,
    );
  const conclusion = terminal.colors.bold(say(liveConclusion(findings)));
  const scope = say(`${counted(pullRequests.length, pullRequest)} on ${period}${bots}.`);
  const tables = [
    byAuthor("Author", OUTCOME_TITLES, outcomeCells),
    byAuthor("Once merged", COST_TITLES, costCells),
  ];
  if (months.length > 1)
    tables.push(byAuthor("Clean by month", months, (author) => trendCells(author, months)));
  return [`${conclusion}\n${scope}`, ...tables, say(findings.caveat), terminal.colors.dim(say(TERMS))].join(
    "\n\n",
  );
}

export function liveConclusion({ authors, forge }: Pick<LiveFindings, "authors" | "forge">): string {
  const { pullRequest } = FORGES[forge];
  const agents = authors.filter(({ kind }) => kind === "agent");
  const [busiest] = agents;
  if (!busiest)
    return `No ${pullRequest} bears an agent's mark. If yours have another, name it under liveAgents in mergerate.yaml.`;
  if (busiest.decided === 0) return `No agent's ${pullRequest} has been merged or closed yet.`;
  const humans = authors.find(({ kind, decided }) => kind === "humans" && decided > 0);
  const share = (author: LiveAuthor): string =>
    `${liveRate(author)} of ${author.decided} for ${liveName(author)}`;
  const shares = new Intl.ListFormat("en-GB").format(agents.filter(({ decided }) => decided > 0).map(share));
  const against = humans ? `, against ${share(humans)}` : "";
  return `Merged clean: ${shares}${against}.${overlapRemark(humans ? [...agents, humans] : agents)}`;
}

function overlapRemark(authors: LiveAuthor[]): string {
  const intervals = authors.flatMap(({ interval }) => interval ?? []);
  const overlap = intervals.every(({ low }) => intervals.every(({ high }) => low <= high));
  return intervals.length > 1 && overlap ? " The intervals all overlap, so read no order into these." : "";
}

export function liveName({ name, kind }: LiveAuthor): string {
  return kind === "assisted" ? "humans, assisted" : name;
}

export function liveRate({ rate, rateAtMost }: LiveRate): string {
  if (rate === null || rateAtMost === null) return "-";
  return rate === rateAtMost ? percent(rate, 0) : range(rate, rateAtMost);
}

function range(low: number, high: number): string {
  return `${(low * 100).toFixed(0)}–${percent(high, 0)}`;
}

function outcomeCells(author: LiveAuthor): string[] {
  const { interval, clean, edits, unknown, closed, open } = author;
  return [
    liveRate(author),
    interval ? range(interval.low, interval.high) : "-",
    ...[clean, edits, unknown, closed, open].map(String),
  ];
}

function costCells({ meanRounds, medianSecondsToMerge, reverted, decided, closed }: LiveAuthor): string[] {
  if (meanRounds === null) return COST_TITLES.map(() => "-");
  return [meanRounds.toFixed(1), duration(medianSecondsToMerge), `${reverted} of ${decided - closed}`];
}

function trendCells({ trend }: LiveAuthor, months: string[]): string[] {
  return months.map((wanted) => {
    const month = trend.find((one) => one.month === wanted);
    if (!month?.decided) return "-";
    return `${month.clean}${month.unknown > 0 ? `–${month.clean + month.unknown}` : ""}/${month.decided}`;
  });
}
