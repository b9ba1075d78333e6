import { z } from "zod";
import type { Suite } from "../../../domain/recipe.js";
import { timeoutIn } from "../../reports/timeouts.js";
import type { Report, TestCase } from "../../toolchain.js";
import { treePath } from "./folder.js";

export const CASE_LINES = '"$MERGERATE_REPORTS/cases.jsonl"';

const CaseLine = z.object({
  file: z.string(),
  titles: z.array(z.string()),
  status: z.enum(["passed", "failed", "skipped"]),
  error: z.string().optional(),
});
export type CaseLine = z.infer<typeof CaseLine>;

/** What our own reporters write: a line as each test ends, so a run that dies keeps what it had. */
export function parseCaseLines(reports: Report[], suite: Suite): TestCase[] {
  const lines = reports.find(({ name }) => name === "cases.jsonl")?.text.split("\n") ?? [];
  return lines.slice(0, -1).map((line) => {
    const { file, titles, status, error } = CaseLine.parse(JSON.parse(line));
    return { id: [treePath(file, reports, suite), ...titles].join(" > "), status, ...timeoutIn(error) };
  });
}
