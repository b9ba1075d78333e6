import { z } from "zod";

/** Those that take the project's own commands to find. */
export const CheckKind = z.enum(["types", "lint", "format"]);
export type CheckKind = z.infer<typeof CheckKind>;

export type ConcernKind =
  | CheckKind
  | "weakens-tests"
  | "fits-the-tests"
  | "silences-checks"
  | "stray-files"
  | "new-dependency"
  | "oversized"
  | "out-of-scope";

/** Something in a patch that a reviewer is likely to object to. It never changes a grade. */
export interface Concern {
  kind: ConcernKind;
  detail: string;
}

/** What the sandbox showed of a patch that passed, besides its grade. */
export const Inspection = z.object({
  concerns: z.array(z.object({ kind: CheckKind, detail: z.string() })),
  /** The checks that gave no answer here, by name. */
  notRun: z.array(z.string()).optional(),
  /** It has a test of its own that passes with it and fails on the old code. Absent where its tests could not be run. */
  testsFailOnOldCode: z.boolean().optional(),
});
export type Inspection = z.infer<typeof Inspection>;

/** As a measure holds it. */
export function concernText({ kind, detail }: Concern): string {
  return `${kind}: ${detail}`;
}

/** Undefined where the attempt was not checked. */
export function concernTexts(measures: Record<string, unknown> | undefined): string[] | undefined {
  return Array.isArray(measures?.concerns) ? measures.concerns.map(String) : undefined;
}

export function concernKinds(measures: Record<string, unknown> | undefined): string[] | undefined {
  const texts = concernTexts(measures);
  return texts && [...new Set(texts.map((text) => text.replace(/:.*/s, "")))];
}
