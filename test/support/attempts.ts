import { graderVersion } from "../../src/domain/grading.js";
import { gradingLog } from "../../src/store/logs.js";

/** Changes what is stored of an agent's trial of a task: its own fields, its `grade`, its `patch` and its test `log`. */
export function amend(store, agent, task, { grade, log, patch, ...fields }) {
  const trial = store.trials.all().find((one) => one.agent.name === agent && one.key.task === task);
  const stored = patch === undefined ? trial.patch : store.patches.put(Buffer.from(patch));
  store.trials.put({ ...trial, ...fields, agent: { ...trial.agent, ...fields.agent }, patch: stored });
  const grading = store.gradings.get(`${trial.id}/${graderVersion(store.tasks.get(task))}`);
  if (grade) store.gradings.put({ ...grading, ...grade });
  if (log) store.logs.write(gradingLog(trial.id), log);
}
