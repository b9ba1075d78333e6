import { z } from "zod";
import { Trial } from "./trial.js";

/** A workspace that was written for an agent outside our sandbox. Its id is its folder's name, and says nothing of the task. */
export const Handout = Trial.pick({ key: true, agent: true, variant: true }).extend({
  id: z.string(),
  /** The agent files that tokens were taken out of. They stay out of the patch. */
  cleaned: z.array(z.string()).optional(),
});
export type Handout = z.infer<typeof Handout>;

export const HANDOUT_FILES = { workspace: "workspace", request: "request.md" } as const;
