import { INSIDE } from "../../domain/inside.js";
import { type BashJob, SYSTEM_PROMPT } from "../bash/job.js";
import type { Harness } from "../harness.js";

/** Our own agent: one model, one bash tool. It compares models with nothing else installed. */
export const bash: Harness = {
  name: "bash",
  program: "node",
  needs: { bash: "bash" },
  apis: ["anthropic", "openai", "google"],
  instructions: "AGENTS.md",
  reads: { instructions: ["AGENTS.md"] },
  efforts: ["none", "minimal", "low", "medium", "high", "xhigh", "max"],
  stepCap: 100,

  launch({ request, model, effort, api, chat, url }) {
    const dialect = chat ? "chat" : api;
    // What shapes its results is passed in, and so is part of the fingerprint.
    const job: BashJob = {
      request,
      model,
      effort,
      dialect,
      url,
      system: SYSTEM_PROMPT,
      commandSeconds: 300,
      longestOutput: 16_000,
    };
    return { args: [`${INSIDE.programs}/bash-agent.mjs`], stdin: JSON.stringify(job) };
  },
};
