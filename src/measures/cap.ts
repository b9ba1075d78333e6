import { listed } from "../domain/phrases.js";
import type { Ending, Trial } from "../domain/trial.js";
import { distinct, howOften, type Measure } from "./measure.js";

/** The setting that stopped the agent, whether or not what it left passed. */
export const cap: Measure<string> = {
  of: ({ trial }) => capReached(trial),
  notice: (agents) => {
    const settings = distinct(agents.flatMap(({ values }) => values)).map((setting) => `\`${setting}\``);
    return `A cap stopped ${howOften(agents)}, and what was written by then was graded. To allow more, raise ${listed(settings)} in mergerate.yaml and run again.`;
  },
};

export function capReached({ ending, caps }: Trial): string | undefined {
  const settings: Partial<Record<Ending, string>> = {
    "cost-cap": `caps.usd: ${caps.usd}`,
    "step-cap": `caps.steps: ${caps.steps}`,
    "time-cap": `caps.seconds: ${caps.seconds}`,
    limit: "limits",
  };
  return settings[ending];
}
