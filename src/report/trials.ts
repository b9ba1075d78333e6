import { FAILURE_MEANINGS } from "../domain/failure.js";
import { duration, usd } from "../domain/figures.js";
import { sentences } from "../domain/phrases.js";
import type { ShownTrial, ShownTrials } from "../results/evidence.js";
import { diffFiles, sizeOf } from "../ui/diff/files.js";
import { labelOf } from "./labels.js";
import { sheet } from "./outline.js";
import { blocks, indented, printable, type Terminal, table } from "./terminal.js";
import { transcriptText } from "./transcript.js";

const MOST_FAILING = 20;
const MOST_LINES_A_PATCH = 3000;

/** A table of the trials, and then what was asked for of each. */
export function trialsText({ trials, fix, hiddenTests }: ShownTrials, terminal: Terminal): string {
  if (trials.length === 0) return "No agent has tried it yet.";
  const { bold, dim } = terminal.colors;
  const nameOf = ({ agent, marks }: ShownTrial): string => printable(labelOf({ name: agent, marks }));
  const { columns, rows } = sheet(
    ["agent", "request", "outcome", "why", "ending", "attempt", "steps", "cost", "time"],
    trials.map((trial) => {
      const { request, outcome, failure, ending, attempt, usage, seconds } = trial;
      const steps = seconds === null ? "unknown" : String(usage.steps);
      const words = [nameOf(trial), printable(request), outcome ?? "not graded", failure ?? "", ending];
      return [...words, String(attempt), steps, usd(usage.cost), duration(seconds)];
    }),
    5,
  );
  const titleOf = (trial: ShownTrial, what: string): string =>
    bold(`== ${nameOf(trial)}, ${printable(trial.request)} request, attempt ${trial.attempt}${what}`);
  const lost = "The repository no longer has this task's commits.";
  return blocks(
    table(columns, rows, terminal),
    ...trials.flatMap((trial) =>
      trial.remarks ? [titleOf(trial, ": the result"), evidenceText(trial, terminal)] : [],
    ),
    fix !== undefined && `${bold("== The human's fix")}\n${fix === null ? lost : patchText(fix, terminal)}`,
    hiddenTests && `${bold("== The hidden tests")}\n${patchText(hiddenTests, terminal)}`,
    ...trials.flatMap((trial) => {
      const { transcript, remarks, detail, notes, log } = trial;
      if (!transcript) return [];
      const said = !remarks && printable(sentences(detail, ...notes).join("\n"));
      return [
        titleOf(trial, ": the transcript"),
        said,
        transcriptText(transcript, bold),
        dim(`In full: ${printable(log)}`),
      ];
    }),
    !trials.some(({ transcript }) => transcript) &&
      "--agent NAME shows one agent's patch beside the human's, and what failed. --transcripts shows what all did.",
  );
}

function evidenceText(
  { failure, concerns, remarks = [], failing = [], output, patch, testLog = "" }: ShownTrial,
  terminal: Terminal,
): string {
  const { bold, dim } = terminal.colors;
  const more = failing.length > MOST_FAILING && `and ${failing.length - MOST_FAILING} more`;
  return blocks(
    printable(
      sentences(failure && `It failed because ${FAILURE_MEANINGS[failure]} (${failure}).`, ...remarks).join(
        "\n",
      ),
    ),
    concerns.length > 0 && `${bold("Concerns")}\n${indented(concerns.join("\n"))}`,
    failing.length > 0 &&
      `${bold("Did not pass")}\n${indented(sentences(...failing.slice(0, MOST_FAILING), more).join("\n"))}`,
    output &&
      `${bold("What the tests printed")}\n${indented(output)}\n${dim(`In full: ${printable(testLog)}`)}`,
    typeof patch === "string" && `${bold("Its patch")}\n${patchText(patch, terminal)}`,
  );
}

function patchText(patch: string, { colors }: Terminal): string {
  const paints: Record<string, (line: string) => string> = { "+": colors.green, "-": colors.red };
  const colourOf = (line: string): string => paints[line.charAt(0)]?.(line) ?? line;
  const files = diffFiles(patch, MOST_LINES_A_PATCH).map((file) => {
    const { path, status, hunks, remark, isText } = file;
    const { added, removed } = sizeOf(file);
    return sentences(
      colors.cyan(printable(isText ? path : `${path} (${status}, +${added} -${removed})`)),
      remark && printable(file.omitted ? `${remark} --json has them.` : remark),
      ...hunks.flatMap(({ oldStart, lines }) => [
        colors.dim(`@@ line ${oldStart}`),
        ...lines.map(printable).map(colourOf),
      ]),
    ).join("\n");
  });
  return files.join("\n") || "It changed nothing.";
}
