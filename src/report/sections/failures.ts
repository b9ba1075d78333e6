import { FAILURE_MEANINGS, FAILURES, type Failure } from "../../domain/failure.js";
import { counted } from "../../domain/figures.js";
import { listed } from "../../domain/phrases.js";
import { sum } from "../../stats/summary.js";
import type { AnyFindings } from "../findings.js";
import { type Section, sheet } from "../outline.js";

/** With fewer failures of one cause, or under this share of an agent's, it is no pattern. */
const FEWEST_FAILURES = 2;
const LEAST_SHARE = 0.4;

const ADVICE: Record<Failure, string> = {
  capped: "Its rate says more about the cap than about the agent, so raise the cap before you rule it out.",
  crashed: "Its set-up is likely at fault, so mend that before you judge it.",
  "no-change": "It may have stopped to ask a question, or lacked a tool; its transcript will say.",
  build: "Tell it in the repository's instructions how to build and check its work.",
  tampered: "Read its passing patches closely too.",
  "broke-others": "Tell it in the repository's instructions to run the existing tests.",
  "wrong-place": "A map of the code in the repository's instructions may help it.",
  partly: "Check that the requests say all that the hidden tests require.",
  "not-fixed": "That points to the model, so try a stronger one or more effort.",
};

export function failuresSection({ systems }: AnyFindings): Section[] {
  const failed = systems.flatMap(({ name, failures }) => {
    const total = sum(Object.values(failures ?? {}));
    return failures && total > 0 ? { name, failures, total } : [];
  });
  if (failed.length === 0) return [];
  const causes = FAILURES.filter((cause) => failed.some(({ failures }) => failures[cause] > 0));
  const notes = causes.flatMap((cause) => {
    const agents = failed
      .filter(({ failures, total }) => {
        const count = failures[cause];
        return cause === "tampered" ? count > 0 : count >= FEWEST_FAILURES && count >= total * LEAST_SHARE;
      })
      .map(({ name, failures, total }) => `${name} (${failures[cause]} of ${counted(total, "failure")})`);
    return agents.length > 0
      ? `One cause stands out for ${listed(agents)}: ${FAILURE_MEANINGS[cause]}. ${ADVICE[cause]}`
      : [];
  });
  const table = sheet(
    ["agent", "failed", ...causes],
    failed.map(({ name, failures, total }) => [
      name,
      String(total),
      ...causes.map((cause) => String(failures[cause])),
    ]),
  );
  const legend = causes.map((cause) => `${cause}: ${FAILURE_MEANINGS[cause]}.`).join(" ");
  return [
    {
      id: "failures",
      title: "Why they failed",
      tables: [{ ...table, legend }],
      notes: [
        ...notes,
        "`mergerate tasks show ID --agent NAME` sets a patch beside the human's fix, with what failed.",
      ],
    },
  ];
}
