import { z } from "zod";

/** A way for an agent to make up for what a request leaves unsaid. */
export const Remedy = z.enum(["infer", "ask"]);
export type Remedy = z.infer<typeof Remedy>;

/** Where on its gateway a trial reaches the simulated user. */
export const ASK_PATH = "/ask-user";

const ADVICE: Record<Remedy, string> = {
  infer: `Before you edit anything, work out what this request leaves unsaid. For a bug, that is exactly what the correct behaviour is. For a feature, it is why the feature is needed and how it will be used. Look for it in the repository's code, tests, documentation and history. Write your conclusion down in a few sentences, treat it as part of the request, and then make the change.`,
  ask: `The author of this request can be reached. If it leaves unsaid what the correct behaviour is, or why a feature is needed, ask them before you edit anything. Run this command, which prints their answer:

    node -e 'fetch(process.env.MERGERATE_GATEWAY + "${ASK_PATH}", { method: "POST", body: process.argv[1] }).then((answer) => answer.text()).then(console.log)' "your question"`,
};

export function withRemedy(request: string, remedy: Remedy): string {
  return `${request}\n\n---\n${ADVICE[remedy]}`;
}

/** `opus+ask` is the agent `opus` with that remedy. */
export function splitRemedy(name: string): { plain: string; remedy: Remedy | undefined } {
  const remedy = Remedy.options.find((option) => name.endsWith(`+${option}`));
  return { plain: remedy ? name.slice(0, -remedy.length - 1) : name, remedy };
}
