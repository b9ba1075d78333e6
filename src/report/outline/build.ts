import type { Findings } from "../../analysis/findings.js";
import { fairnessRemarks } from "../../analysis/wording/fairness.js";
import { counted } from "../../domain/figures.js";
import { sentences } from "../../domain/phrases.js";
import type { Results } from "../../domain/results.js";
import { sum } from "../../stats/summary.js";
import { type Report, scopeOf } from "../report.js";
import { experimentRemarks } from "../spending/experiments.js";
import { auditHeadline, reportHeadline } from "./headline.js";
import { mergeCostSection, reviewTimeSection } from "./merge-sections.js";
import type { Outline, Section } from "./outline.js";
import { pairsSection } from "./pairs-section.js";
import { stagesSection } from "./stages-section.js";
import {
  breakdownSections,
  costSection,
  ratesSection,
  remarkSections,
  tasksSection,
} from "./test-sections.js";
import { variantsSection } from "./variants-section.js";

/** For other people's results. */
export function auditOutline(title: string, findings: Findings, results: Results): Outline {
  return {
    title,
    subtitle: sizeOf(findings).join(" · "),
    headline: auditHeadline(findings),
    sections: [
      ...ratesSection(findings),
      tasksSection(findings, false),
      ...pairsSection(findings),
      ...costSection(findings),
      ...breakdownSections(findings, results),
      ...remarkSections(findings),
    ],
  };
}

/** For this repository's trials. Once there are reviews, they come before the tests. */
export function reportOutline(title: string, report: Report, results: Results): Outline {
  const { review } = report;
  const scope = scopeOf(report);
  return {
    title,
    subtitle: sentences(
      ...sizeOf(report),
      review.reviews > 0 && counted(review.reviews, "blind review"),
    ).join(" · "),
    headline: reportHeadline(report),
    sections: [
      ...stagesSection(report),
      ...mergeCostSection(review),
      ...reviewTimeSection(review),
      ...onTestsSection(report),
      ...(report.tasks + report.leftOut.reviewOnly + report.controls.length > 0
        ? [tasksSection(report, true)]
        : []),
      ...pairsSection(report),
      ...costSection(report),
      ...variantsSection(report.variants),
      ...fairnessRemarks(report.fairness).map((remark) => ({
        id: remark.title.toLowerCase(),
        title: remark.title,
        notes: remark.sentences,
      })),
      ...breakdownSections(report, results),
      ...remarkSections(report),
      ...experimentRemarks(report).map(({ id, title, sentences: notes }) => ({ id, title, notes })),
      ...(scope.length > 0 ? [{ id: "scope", title: "What was counted", notes: scope }] : []),
    ],
  };
}

/** The pass rates. Where reviews have taken the headline, what the tests alone say goes here. */
function onTestsSection(report: Report): Section[] {
  const rates = ratesSection(report);
  if (!report.review.decision) return rates;
  const raceAlone: Section[] = report.ledByRace ? [{ id: "race", title: "Race" }] : [];
  const [headline, ...points] = report.conclusion;
  return (rates.length > 0 ? rates : raceAlone).map((section) => ({
    ...section,
    text: [`On tests alone: ${headline}`],
    notes: [...points, ...(section.notes ?? [])],
  }));
}

function sizeOf({ systems, noun, tasks }: Findings): string[] {
  const trials = sum(systems.map((system) => system.trials));
  if (systems.length === 0) return [];
  return [counted(systems.length, noun), counted(tasks, "task"), counted(trials, "trial")];
}
