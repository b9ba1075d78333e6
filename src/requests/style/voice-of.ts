import type { Voice } from "../../domain/style.js";
import { spansOf } from "../split/spans.js";

const CASUAL_WORDS =
  /\b(let'?s|(can|could|would) (you|we|u)|pls|plz|thx|gonna|wanna|kinda|btw|ok(ay)?|yeah|hey|hmm+|stuff|lol|help me|take a look|have a look|idk|imo)\b|:[()]|!!|\?\?/i;
const COMMAND =
  /^\W*(please |now |just |let'?s\b|(add|address|allow|build|change|check|clean|create|debug|delete|do|explain|find|fix|give|help|implement|investigate|look|make|merge|move|read|refactor|remove|rename|replace|review|run|show|support|take|tell|update|use|write)\b)/i;
const QUESTION = /\?\W*$|^(can|could|how|why|what) /i;
const HEDGE =
  /\b(maybe|perhaps|possibly|probably|might|not sure|I (think|guess|wonder|suspect|believe|assume)|seems?|appears?|somehow)\b/i;
const FIRST_PERSON = /\b(I|i|[Mm]y|me|[Ww]e|[Oo]ur|us)\b/;

/** A request's place on the four dimensions, judged by its wording. */
export function voiceOf(request: string): Required<Voice> {
  const spans = spansOf(request);
  const sentences = spans
    .filter((span) => span.kind === "prose")
    .map((span) => span.text.replace(/`[^`]*`/g, "X"));
  const prose = sentences.join("\n");
  const share = (pattern: RegExp): number =>
    sentences.filter((sentence) => pattern.test(sentence)).length / (sentences.length || 1);
  const structured = spans.some((span) => span.heading !== undefined);
  const offhand =
    share(CASUAL_WORDS) >= 0.2 ||
    share(/^[a-z]+ /) >= 0.5 ||
    (sentences.length <= 2 && !/[.?]$/.test(prose) && spans.length === sentences.length);
  const commands = share(COMMAND);
  const questions = share(QUESTION);
  const leading = commands >= questions ? "imperative" : "interrogative";
  return {
    formality: offhand && !structured ? "casual" : "formal",
    sentenceType: Math.max(commands, questions) >= 1 / 3 ? leading : "declarative",
    certainty: share(HEDGE) >= 0.2 ? "uncertain" : "confident",
    perspective: FIRST_PERSON.test(prose) ? "first_person" : "non_first_person",
  };
}
