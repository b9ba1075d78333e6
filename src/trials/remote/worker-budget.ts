import { randomUUID } from "node:crypto";
import { type Launch, withCall } from "../../domain/launch.js";
import type { TrialBudget } from "../../models/gateway/session.js";
import type { Delivery } from "../../queue/delivery.js";

/** Redis adds in decimal, so a budget that is spent exactly may keep a rounding error. */
const ROUNDING = 1e-9;

/** Reports a worker's spending under a launch of its own, since another delivery of the job may have spent too. */
export function workerBudget(ordered: Launch, budgeted: boolean, delivery: Delivery): TrialBudget {
  let launch: Launch = { ...ordered, id: randomUUID(), startedAt: new Date().toISOString() };
  let failure: unknown;
  // The agent does not wait for Redis. The note is sent before any later question, and before the result.
  const tell = (soFar: Launch, spent: number): void => {
    launch = soFar;
    delivery.note(launch.id, launch, spent).catch((error: unknown) => {
      failure = error;
    });
  };
  return {
    spend: (call) => tell(withCall(launch, call), call.known + call.assumed),
    expect: (underWay) => tell({ ...launch, underWay }, 0),
    async allows() {
      if (failure) throw failure;
      return !budgeted || (await delivery.allowance()) > ROUNDING;
    },
  };
}
