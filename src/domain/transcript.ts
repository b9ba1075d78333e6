import { parse, Scalar, stringify } from "yaml";
import { z } from "zod";
import { Tokens } from "./usage.js";

export const ToolCall = z.object({
  id: z.string(),
  name: z.string(),
  /** As the model wrote it: JSON for most tools, and free text for some. */
  input: z.string(),
  /** Absent when the agent never sent the result to the model. */
  result: z.string().optional(),
});
export type ToolCall = z.infer<typeof ToolCall>;

/** One model call, as the gateway saw it. It has this shape whatever the harness and the protocol. */
export const TranscriptStep = z.object({
  /** When the reply ended, in ISO 8601. */
  at: z.string(),
  model: z.string(),
  /** What the harness said to the model since its last reply, apart from tool results. */
  prompt: z.string(),
  reasoning: z.string(),
  text: z.string(),
  calls: z.array(ToolCall),
  tokens: Tokens,
  cost: z.number().nullable(),
});
export type TranscriptStep = z.infer<typeof TranscriptStep>;

export const Transcript = z.object({
  steps: z.array(TranscriptStep),
  stdout: z.string(),
  stderr: z.string(),
});
export type Transcript = z.infer<typeof Transcript>;

/** YAML, so that the stored file reads well in an editor. */
export function writeTranscript(transcript: Transcript): string {
  // As a block, text that starts with white space does not always read back.
  const quoted = (_key: unknown, value: unknown): unknown =>
    typeof value === "string" && /^\s/.test(value)
      ? Object.assign(new Scalar(value), { type: Scalar.QUOTE_DOUBLE })
      : value;
  return stringify(transcript, quoted, {
    lineWidth: 0,
    aliasDuplicateObjects: false,
    doubleQuotedAsJSON: true,
  });
}

/** Text that we did not record ourselves, such as an imported log, is taken as the agent's output. */
export function readTranscript(text: string): Transcript {
  const asOutput = { steps: [], stdout: text, stderr: "" };
  try {
    return text.startsWith("steps:") ? Transcript.parse(parse(text, { logLevel: "error" })) : asOutput;
  } catch {
    return asOutput;
  }
}
