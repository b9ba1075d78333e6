import { counted, usd } from "../domain/figures.js";
import type { ToolCall, Transcript, TranscriptStep } from "../domain/transcript.js";
import { parseObject } from "../models/protocols/json.js";
import { printable } from "./terminal.js";

/** Lines shown of a prompt, a result or an output, half from each end. What the model wrote is shown whole. */
const MOST_LINES = 24;
const LONGEST_LINE = 400;

/** What the model was told, said and ran, step by step. It reads the same for every harness. */
export function transcriptText(
  { steps, stdout, stderr }: Transcript,
  heading = (text: string): string => text,
): string {
  const output = Object.entries({ "Standard output": stdout, "Standard error": stderr })
    .filter(([, text]) => text.trim())
    .map(([title, text]) => `${heading(title)}\n${marked("  ", abridged(text))}`);
  const parts = steps.map((step, index) => `${heading(titleOf(step, index + 1))}\n${bodyOf(step)}`);
  return [...parts, ...output].join("\n\n") || "Nothing was recorded.";
}

function titleOf({ model, tokens, cost }: TranscriptStep, number: number): string {
  const read = counted(tokens.input + tokens.cacheRead + tokens.cacheWrite, "token");
  return printable(
    `Step ${number}: ${model}, ${read} in, ${tokens.output.toLocaleString("en-US")} out, ${usd(cost)}`,
  );
}

function bodyOf({ prompt, reasoning, text, calls }: TranscriptStep): string {
  const work = calls.flatMap((call) => [
    marked("  ", callText(call)),
    marked("  | ", abridged(call.result ?? "")),
  ]);
  const words = [marked("  > ", abridged(prompt)), marked("  ~ ", reasoning), marked("  ", text)];
  return [...words, ...work].filter(Boolean).join("\n");
}

function callText({ name, input }: ToolCall): string {
  const fields = parseObject(input);
  const command = fields?.command ?? fields?.cmd;
  if (typeof command === "string" && /bash|shell|exec/i.test(name)) return `$ ${command}`;
  const lines = Object.entries(fields ?? {}).map(
    ([key, value]) => `${key}: ${typeof value === "string" ? value : JSON.stringify(value)}`,
  );
  return `[${name}] ${(fields ? lines.join("\n") : input).replaceAll("\n", "\n  ")}`;
}

function abridged(text: string): string {
  const lines = text.trimEnd().split("\n");
  const gap = `[${counted(lines.length - MOST_LINES, "line")} left out]`;
  const kept =
    lines.length > MOST_LINES + 1 ? lines.toSpliced(MOST_LINES / 2, lines.length - MOST_LINES, gap) : lines;
  return kept
    .map((line) => (line.length > LONGEST_LINE ? `${line.slice(0, LONGEST_LINE)}…` : line))
    .join("\n");
}

function marked(mark: string, text: string): string {
  return text.trim() && printable(text.trimEnd()).replace(/^/gm, mark);
}
