import { isDeepStrictEqual } from "node:util";
import { z } from "zod";
import { Grade } from "../../domain/grading.js";
import { Launch } from "../../domain/launch.js";
import type { Task } from "../../domain/task.js";
import { TrialResult } from "../../domain/trial.js";
import type { Dispatcher } from "../../queue/dispatcher.js";
import type { Executor } from "../executor.js";
import type { AgentOrder, RunJob, Sources } from "./jobs.js";

export interface RemotePorts {
  dispatcher: Dispatcher;
  sourcesOf(task: Task): Promise<Sources>;
  /** How the agent of this name was ordered, and the fingerprint that a worker gave it. */
  orderOf(agent: string): { order: AgentOrder; fingerprint: string };
}

const Graded = z.object({ grade: Grade, log: z.string() });

/** Hands trials and gradings to workers: as many as they have slots for, and no more than `most`. */
export function remoteExecutor({ dispatcher, sourcesOf, orderOf }: RemotePorts, most?: number): Executor {
  return {
    slots: () => dispatcher.slots(most),

    async run(spec, { launch, signal, onSpend, budgetLeft }) {
      const tellAllowance = (): void => dispatcher.allow(budgetLeft ?? (() => Number.POSITIVE_INFINITY));
      const told = new Map<string, Launch>();
      tellAllowance();
      const result = await dispatcher.dispatch({
        name: launch.trial,
        signal,
        payload: async (): Promise<RunJob> => ({
          kind: "trial",
          spec,
          launch,
          budgeted: budgetLeft !== undefined,
          ...orderOf(spec.agent.name),
          sources: await sourcesOf(spec.task),
        }),
        onNote(note) {
          const soFar = Launch.parse(note);
          if (isDeepStrictEqual(told.get(soFar.id), soFar)) return;
          told.set(soFar.id, soFar);
          onSpend(soFar);
          if (budgetLeft) tellAllowance();
        },
      });
      return TrialResult.parse(result);
    },

    stored: (trial) => dispatcher.release(trial),

    async grade(task, patch, signal) {
      const payload = async (): Promise<RunJob> => ({
        kind: "grade",
        task,
        patch: patch.toString("base64"),
        sources: await sourcesOf(task),
      });
      return Graded.parse(await dispatcher.dispatch({ payload, signal }));
    },
  };
}
