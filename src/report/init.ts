import { isAbsolute } from "node:path";
import { counted, usd } from "../domain/figures.js";
import { sentences } from "../domain/phrases.js";
import { REASONS } from "../domain/rejection.js";
import type { AskedModel } from "../mining/init/ask-model.js";
import type { Detected } from "../mining/init/detected.js";
import type { RejectedCommit } from "../mining/summary.js";
import {
  blocks,
  indented,
  paragraph,
  printable,
  prose,
  shortened,
  type Terminal,
  table,
} from "./terminal.js";

export interface InitResult {
  /** A recent commit whose tests failed without its fix and passed with it. Null where none did. */
  proof: { commit: string; title: string; failToPass: number } | null;
  detected: Detected[];
  /** Why there is no proof, under the last settings that were tried. */
  failure: { commit: RejectedCommit | null; advice: string; logTail: string | null } | null;
  model: AskedModel | null;
  /** What the model proposed and the proof confirmed. Empty where nothing had to be set. */
  settings: Record<string, unknown>;
  /** The settings file, the text that it gains or would gain, and whether it was written. */
  file: { path: string; text: string; written: boolean } | null;
}

const WIDEST_VALUE = 56;

export function initText(result: InitResult, terminal: Terminal): string {
  const { detected, failure, file } = result;
  const rows = detected.map(({ kind, value, source }) => [
    kind,
    shortened(oneLine(value), WIDEST_VALUE),
    printable(source),
  ]);
  const hasSettings = Object.keys(result.settings).length > 0;
  return blocks(
    terminal.colors.bold(paragraph(headline(result), terminal)),
    rows.length > 0 && table([{ title: "what" }, { title: "value" }, { title: "from" }], rows, terminal),
    failure?.logTail &&
      `From ${failure.commit?.log}:\n${terminal.colors.dim(indented(failure.logTail.trimEnd()))}`,
    file && !file.written && hasSettings && `Add this to ${file.path}:\n\n${indented(file.text.trimEnd())}`,
    prose(closing(result).join(" "), terminal),
  );
}

/** For the top of a new mergerate.yaml, or above the settings that one gains. */
export function settingsComment({ proof, detected, model }: InitResult): string {
  const commit = proof?.commit.slice(0, 10);
  if (model) return `Proposed by ${model.name}, and proved on ${commit} by \`mergerate init\`.`;
  // What the user's own configuration says is not for the repository.
  const stated = detected.filter(({ source }) => !isAbsolute(source));
  return [
    `\`mergerate init\` ran the tests at ${commit}, and found:`,
    "",
    ...stated.map(({ kind, value, source }) => `  ${kind}: ${oneLine(value)} (${oneLine(source)})`),
    "",
    "Each commit is read anew, so none of this is set here. `mergerate schema` lists what can be.",
  ].join("\n");
}

function headline({ proof, failure }: Pick<InitResult, "proof" | "failure">): string {
  if (proof) {
    const outcome =
      proof.failToPass > 0
        ? `${counted(proof.failToPass, "test fails", "tests fail")} without the fix and ${proof.failToPass === 1 ? "passes" : "pass"} with it`
        : "they pass with the fix";
    return `The tests run. At ${proof.commit.slice(0, 10)}, ${JSON.stringify(printable(proof.title))}, ${outcome}.`;
  }
  return failureSentence(failure?.commit);
}

export function failureSentence(tried: Pick<RejectedCommit, "commit" | "reason"> | null | undefined): string {
  return tried
    ? `No recent commit became a task. ${tried.commit.slice(0, 10)} ${REASONS[tried.reason]}.`
    : "No commit changes both code and tests of a kind that mergerate knows.";
}

function closing({ proof, failure, model, file, settings }: InitResult): string[] {
  const price = model?.cost ? `, for ${usd(model.cost)}` : "";
  const isReady = proof && (file?.written || Object.keys(settings).length === 0);
  return sentences(
    model &&
      `${model.name} made ${counted(model.rounds, "proposal")}${price}${proof ? "." : ", and nothing was kept."}`,
    failure?.advice,
    file?.written && `Wrote ${file.path}.`,
    proof && !file?.written && (isReady ? "Nothing has to be set." : "`mergerate init --yes` writes it."),
    isReady && "Next: `mergerate`, or `mergerate mine`.",
  );
}

function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, " ").trim();
}
