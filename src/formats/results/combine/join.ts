import type { Observation, ResultSystem, ResultTask } from "../../../domain/results.js";
import { spellingKey } from "../../names.js";
import { type Notice, warning } from "../../notice.js";
import { someOf } from "../../wording.js";
import type { Entry, Found } from "../reader.js";

/** A table of labels overrides what the results say of themselves. */
export function joinLabels(entries: Entry[], found: Found[], notices: Notice[]): ResultSystem[] {
  const systems = new Map<string, ResultSystem>();
  for (const { system } of entries) systems.set(system.name, { ...system, ...systems.get(system.name) });
  const bySpelling = new Map([...systems.keys()].map((name) => [spellingKey(name), name]));
  for (const { path, labels = [] } of found) {
    const matches = labels.flatMap((label) => {
      const name = systems.has(label.name) ? label.name : bySpelling.get(spellingKey(label.name));
      return name === undefined ? [] : { ...label, name };
    });
    for (const label of matches) systems.set(label.name, { ...systems.get(label.name), ...label });
    if (labels.length > 0 && matches.length === 0) {
      const given = labels.map(({ name }) => name);
      notices.push(unmatched(path, "system", given, [...systems.keys()]));
    }
  }
  return [...systems.values()];
}

/** Only tasks that have results are kept. */
export function joinFeatures(
  observations: Observation[],
  plainIds: Map<string, string>,
  found: Found[],
  notices: Notice[],
): ResultTask[] {
  const ids = new Set<string>();
  for (const { task } of observations) ids.add(task);
  const plainId = (id: string): string => plainIds.get(id) ?? id;
  const tasks = [...ids].map((id): ResultTask => ({ id, ...repositoryIn(plainId(id)) }));
  for (const { path, features = [] } of found.filter((reading) => reading.features?.length)) {
    const byId = new Map(features.map(({ id, ...facts }) => [id, facts]));
    const matches = tasks.filter(({ id }) => byId.has(plainId(id)));
    for (const task of matches) Object.assign(task, byId.get(plainId(task.id)));
    if (matches.length === 0) notices.push(unmatched(path, "task", [...byId.keys()], [...ids]));
  }
  return tasks;
}

/** SWE-bench's ids, such as django__django-11951, name their repository. */
function repositoryIn(id: string): Pick<ResultTask, "repository"> {
  const [, owner, name] = /^([a-z\d-]+)__([\w.-]+)-\d+$/i.exec(id) ?? [];
  return name ? { repository: `${owner}/${name}` } : {};
}

function unmatched(path: string, kind: string, given: string[], wanted: string[]): Notice {
  const message = `${path} describes no ${kind} that has results: it has ${someOf(given)}, and the results have ${someOf(wanted)}.`;
  return warning(message);
}
