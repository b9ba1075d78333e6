import { z } from "zod";
import type { Suite } from "../../../domain/recipe.js";
import { timeoutIn } from "../../reports/timeouts.js";
import type { Report, TestCase } from "../../toolchain.js";
import { treePath } from "./folder.js";

export const JEST_REPORT = '"$MERGERATE_REPORTS/report.json"';

const JestReport = z.object({
  testResults: z.array(
    z.object({
      name: z.string(),
      assertionResults: z.array(
        z.object({
          ancestorTitles: z.array(z.string()),
          title: z.string(),
          status: z.string().optional(),
          failureMessages: z.array(z.string()).nullish().catch(null),
        }),
      ),
    }),
  ),
});

/** Jest's JSON report, which Vitest writes too. */
export function parseJestReport(reports: Report[], suite: Suite): TestCase[] {
  const report = reports.find(({ name }) => name === "report.json");
  if (!report) return [];
  return JestReport.parse(JSON.parse(report.text)).testResults.flatMap((file) =>
    file.assertionResults.map(({ ancestorTitles, title, status, failureMessages }) => ({
      id: [treePath(file.name, reports, suite), ...ancestorTitles.filter(Boolean), title].join(" > "),
      status: status === "passed" || status === "failed" ? status : "skipped",
      ...timeoutIn(failureMessages?.[0]),
      ...(suite.runner === "vitest" && failureMessages?.[0] && { message: failureMessages[0] }),
    })),
  );
}
