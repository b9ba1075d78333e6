import { availableParallelism } from "node:os";
import pLimit from "p-limit";
import { type Machine, openMachine } from "./machine.js";
import type { Member } from "./project.js";

/** Does the jobs on this machine, as many at once as tests allow. After a failure no further one starts. */
export async function onMachine<Job>(
  project: Member,
  label: string,
  jobs: Job[],
  work: (job: Job, machine: Machine) => Promise<void>,
): Promise<void> {
  if (jobs.length === 0) return;
  await using machine = await openMachine(project);
  const faults: unknown[] = [];
  let done = 0;
  const attempt = async (job: Job): Promise<void> => {
    if (faults.length > 0 || project.signal?.aborted) return;
    await machine.cache.during(() => work(job, machine)).catch((error: unknown) => faults.push(error));
    project.emit({ type: "progress", label, done: ++done, total: jobs.length });
  };
  const limit = pLimit(machine.sandbox.privateLoopback ? availableParallelism() : 1);
  await Promise.all(jobs.map((job) => limit(attempt, job)));
  project.signal?.throwIfAborted();
  if (faults.length > 0) throw faults[0];
}
