import type { Observation } from "../../domain/results.js";

export type ReadOutcome = Pick<Observation, "resolved" | "cause">;

const PASSES =
  "true t yes y pass passed resolved solved success succeeded correct ok ✓ ✔ ✅ wahr vrai verdadero";
const FAILURES =
  "false f no n fail failed failure unresolved not_resolved unsolved incorrect wrong ✗ ✘ ❌ falsch faux falso";
const BLANKS = "na n/a #n/a <na> nan null none unknown unscored - – — ?";
const CAUSES = "error errored skipped pending cancelled canceled timeout timed_out crashed empty_patch";

const BEYOND_THE_AGENT =
  /\b(setup|install\w*|environment|docker|container|sandbox|infra\w*|provider|api|rate ?limit\w*|usage limit|quota|auth\w*|network|connect\w*|download|cancel\w*|harness|unset|(model|llm) call|error code|request timed out)\b/;
const WITHIN_THE_AGENT =
  /\b(agent|time ?out|timed out|pars(e|ing)|unparsable|context|length|limit|patch|generation|reward file|crash\w*|oom|out of memory)\b/;
/** Between the words of `AgentTimeoutError`, `APIError` or `test_timeout`. */
const WORD_BREAK = /(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_-]/g;

const WORDS = new Map<string, ReadOutcome>([["", { resolved: null }]]);
for (const word of PASSES.split(" ")) WORDS.set(word, { resolved: true });
for (const word of FAILURES.split(" ")) WORDS.set(word, { resolved: false });
for (const word of BLANKS.split(" ")) WORDS.set(word, { resolved: null });
for (const word of CAUSES.split(" ")) WORDS.set(word, emptyVerdict(word));

export const VERDICT_HELP =
  "Write 1 or 0, true or false, or pass or fail, and leave the cell empty where there is no verdict. Partial scores cannot be audited.";

/** Undefined when the text is no verdict. */
export function parseVerdict(text: string): ReadOutcome | undefined {
  if (/^(1([.,]0+)?(e\+?0+)?|100([.,]0+)? ?%)$/i.test(text)) return { resolved: true };
  if (/^0([.,]0+)?(e\+?0+| ?%)?$/i.test(text)) return { resolved: false };
  return WORDS.get(text.toLowerCase().replace(/(?<=\w)[\s-](?=\w)/g, "_"));
}

/**
 * A trial without a verdict. An agent can hang the tests, garble their output or crash, and dropping such trials
 * would reward it, so those are failures. Any other cause, or none, leaves the trial unscored.
 */
export function emptyVerdict(cause: string | undefined): ReadOutcome {
  if (!cause) return { resolved: null };
  const words = cause.replace(WORD_BREAK, " ").toLowerCase();
  const isTheAgents = WITHIN_THE_AGENT.test(words) && !BEYOND_THE_AGENT.test(words);
  return { resolved: isTheAgents ? false : null, cause };
}

/** As much of an error's message as a cause needs. */
export function firstLine(message: string): string {
  return message
    .trim()
    .slice(0, 200)
    .replace(/\s*\n.*/s, "");
}
