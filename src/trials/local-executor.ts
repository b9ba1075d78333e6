import type { AgentHost } from "../agents/host.js";
import { type Spend, withCall } from "../domain/launch.js";
import type { WorkspacePorts } from "../workspace/ports.js";
import type { Executor } from "./executor.js";
import type { Station } from "./station.js";

export function localExecutor(
  station: Station,
  ports: WorkspacePorts & { agents: AgentHost },
  slots: number,
): Executor {
  return {
    slots: () => slots,
    run(spec, { launch, signal, onSpend, budgetLeft }) {
      let soFar = launch;
      const spend = (call: Spend): void => {
        soFar = withCall(soFar, call);
        onSpend(soFar);
      };
      const allows = (): boolean => budgetLeft === undefined || budgetLeft() > 0;
      return station.run(spec, { ...ports, signal, budget: { spend, allows } });
    },
    grade: (task, patch, signal) => station.grade(task, patch, { ...ports, signal }),
  };
}
