import { counted } from "../domain/figures.js";
import { sentences } from "../domain/phrases.js";
import { sum } from "../stats/summary.js";
import type { AnyFindings } from "./findings.js";
import { labelled } from "./labels.js";
import type { Outline, Section } from "./outline.js";
import { agentsSection } from "./sections/agents.js";
import { breakdownSections } from "./sections/breakdowns.js";
import { concernsSection, judgeSection, worthALookSection } from "./sections/concerns.js";
import { costSection } from "./sections/cost.js";
import { experimentSections } from "./sections/experiments.js";
import { failuresSection } from "./sections/failures.js";
import { fairnessSections } from "./sections/fairness.js";
import { harnessSection } from "./sections/harness.js";
import { claimsSection, headlineOf } from "./sections/headline.js";
import { historySection } from "./sections/history.js";
import { mergeCostSection } from "./sections/merge-cost.js";
import { mergesSection } from "./sections/merges.js";
import { pairsSection } from "./sections/pairs.js";
import { ratesSection } from "./sections/rates.js";
import { repositoriesSection } from "./sections/repositories.js";
import { reviewTimeSection } from "./sections/review-time.js";
import { routingSection } from "./sections/routing.js";
import { summaryOf } from "./sections/summary.js";
import { tasksSection } from "./sections/tasks.js";
import { variantsSection } from "./sections/variants.js";

/** In the order of the report. Once there are reviews, they come before the tests. */
const SECTIONS: ((subject: AnyFindings) => Section[])[] = [
  mergesSection,
  mergeCostSection,
  reviewTimeSection,
  judgeSection,
  ratesSection,
  claimsSection,
  repositoriesSection,
  historySection,
  concernsSection,
  failuresSection,
  tasksSection,
  pairsSection,
  costSection,
  variantsSection,
  fairnessSections,
  worthALookSection,
  breakdownSections,
  harnessSection,
  routingSection,
  experimentSections,
  agentsSection,
];

/** All that a report or an audit says, for any medium. */
export function outlineOf(findings: AnyFindings, title = ""): Outline {
  const subject = labelled(
    findings,
    findings.marked ? [...findings.systems, ...findings.marked] : findings.systems,
  );
  const { systems, noun, tasks, review, notices } = subject;
  const trials = sum(systems.map((system) => system.trials));
  const size =
    systems.length > 0
      ? [counted(systems.length, noun), counted(tasks, "task"), counted(trials, "trial")]
      : [];
  return {
    title,
    subtitle: sentences(
      ...size,
      review && review.reviews > 0 && counted(review.reviews, "blind review"),
    ).join(" · "),
    headline: headlineOf(subject),
    summary: summaryOf(subject),
    notices,
    sections: SECTIONS.flatMap((write) => write(subject)),
  };
}
