import { sep } from "node:path";
import { counted } from "../../../domain/figures.js";
import { groupBy } from "../../../domain/group-by.js";
import { listed } from "../../../domain/phrases.js";
import { type Notice, warning } from "../../notice.js";
import { quoted } from "../../wording.js";
import type { Entry, Predictions } from "../reader.js";

interface Match {
  predictions: Predictions;
  /** One system's entries. */
  entries: [Entry, ...Entry[]];
  isNamed: boolean;
  /** The folders that the two paths share, and half of one more where the names agree. */
  closeness: number;
}

/**
 * A harness writes no report for a patch that is empty, does not apply or hangs the tests, so its reports alone
 * flatter the agent. The patches that were submitted give the true number of tasks.
 */
export function addUnreported(entries: Entry[], files: Predictions[]): Notice[] {
  const systems = [...groupBy(entries, ({ system }) => system.name).values()];
  const matches = files.flatMap((predictions) => {
    const best = closest(systems.flatMap((system) => matchOf(predictions, system) ?? []));
    return best.length === 1 || best[0]?.isNamed ? best : [];
  });
  const notices = [...groupBy(matches, (match) => match.entries[0].system.name).values()].flatMap((own) =>
    complete(closest(own)),
  );
  const matched = new Set(matches.map(({ predictions }) => predictions));
  const strays = files.filter((predictions) => !matched.has(predictions));
  const unmatched = ({ file, agent }: Predictions): Notice =>
    warning(
      `Left out the patches of ${quoted(agent)} in ${file}: no results were found that are plainly theirs.`,
    );
  const unchecked = systems
    .filter((own) => !matches.some(({ entries }) => entries === own))
    .filter((own) => own.every(({ omitsUngraded }) => omitsUngraded))
    .map(([{ system }]) => quoted(system.name));
  const flattered = `SWE-bench writes no report for a patch that is empty or does not apply, so the rate of ${listed(unchecked)} may be too high. Give the predictions or the run's summary too.`;
  return [...notices, ...strays.map(unmatched), ...(unchecked.length > 0 ? [warning(flattered)] : [])];
}

function matchOf(predictions: Predictions, entries: Match["entries"]): Match | undefined {
  const { agent, isEmpty } = predictions;
  const trials = entries.flatMap((entry) => entry.trials);
  if (!trials.some(({ task }) => isEmpty.has(task))) return undefined;
  if (trials.some(({ task, resolved }) => resolved && isEmpty.get(task))) return undefined;
  const [{ system, reportsAt = "" }] = entries;
  const isNamed = system.name === agent || system.name.startsWith(`${agent}.`);
  const theirs = reportsAt.split(sep);
  const shared = predictions.path.split(sep).findIndex((part, at) => part !== theirs[at]);
  return { predictions, entries, isNamed, closeness: shared + (isNamed ? 0.5 : 0) };
}

function closest(matches: Match[]): Match[] {
  const most = Math.max(...matches.map(({ closeness }) => closeness));
  return matches.filter(({ closeness }) => closeness === most);
}

function complete(matches: Match[]): Notice[] {
  const entries = matches[0]?.entries ?? [];
  const [entry] = entries;
  // A summary of the whole run has its own account of every patch.
  if (!entry || entries.some(({ omitsUngraded }) => !omitsUngraded)) return [];
  const reported = new Set(entries.flatMap(({ trials }) => trials.map(({ task }) => task)));
  const submitted = new Map(matches.flatMap(({ predictions }) => [...predictions.isEmpty]));
  const missing = [...submitted].filter(([task]) => !reported.has(task));
  const ungraded = missing.filter(([, isEmpty]) => !isEmpty).length;
  const place = matches[0]?.predictions.file ?? entry.file;
  if (ungraded > reported.size) {
    const message = `${place} has ${counted(ungraded, "patch", "patches")} of ${quoted(entry.system.name)} with no report, and only ${reported.size} with one. The evaluation looks unfinished, so only the reports were read.`;
    return [warning(message)];
  }
  for (const [task, isEmpty] of missing)
    entry.trials.push({
      task,
      place,
      resolved: false,
      cause: isEmpty ? "empty patch" : "patch with no report",
    });
  return [];
}
