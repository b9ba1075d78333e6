import { harnessOf } from "../agents/registry.js";
import { isMeasured } from "../domain/trial.js";
import { howOften, type Measure } from "./measure.js";

/** Whether the repository's hooks, servers and settings applied. That matters where both kinds of trial are pooled. */
export const repositorySettings: Measure<"on" | "off"> = {
  of({ trial }) {
    if (trial.patch === null || !isMeasured(trial) || !harnessOf(trial.agent)?.takes) return undefined;
    if (trial.trusted === undefined) return "off";
    return trial.trusted ? "on" : undefined;
  },
  notice(agents) {
    const earlier = agents
      .map((agent) => ({ ...agent, values: agent.values.filter((value) => value === "off") }))
      .filter(({ values }) => values.length > 0);
    if (earlier.length === 0 || !agents.some(({ values }) => values.includes("on"))) return undefined;
    return `An earlier release ran ${howOften(earlier)} without the repository's hooks, MCP servers and some of its agent settings. Later trials had those, so the two are not quite alike.`;
  },
};
