import { counted, percent, usd } from "../../domain/figures.js";
import { groupBy } from "../../domain/group-by.js";
import { rateRange, sentences } from "../../domain/phrases.js";
import type { JudgeAgreement } from "../../requests/build/agreement.js";
import type { BuildSummary } from "../../requests/build/summary.js";
import {
  blocks,
  legendText,
  paragraph,
  plainTable,
  printable,
  prose,
  type Terminal,
  table,
} from "../terminal.js";
import { legend, lettersText } from "./split.js";

type Built = BuildSummary & { model: string | null; calls: number; cost: number | null };

export function buildText(built: Built, terminal: Terminal): string {
  const { families, variants } = built;
  const rows = families.map((family) => [
    printable(family.id),
    family.type,
    lettersText(family),
    Object.keys(family.styled).join(" "),
    printable(verdictOf(family)),
  ]);
  const shown = built.model === null ? 3 : 5;
  const titles = ["task", "type", "fields", "styles", "judge"].slice(0, shown).map((title) => ({ title }));
  return blocks(
    `${table(titles, rows, terminal)}\n${legendText([legend(families)], terminal)}`,
    variants.length > 0 &&
      plainTable(
        ["variant", "tasks", "unfair", "mean characters"],
        variants.map(({ name, tasks, unfair, meanCharacters }) => [
          name,
          String(tasks),
          String(unfair.length),
          meanCharacters.toLocaleString("en-US"),
        ]),
        terminal,
      ),
    prose(remarks(built).join("\n"), terminal),
  );
}

function verdictOf({ excluded, marks }: Built["families"][number]): string {
  if (excluded) return `dropped, ${excluded}`;
  return marks ? "kept" : "not judged";
}

function remarks({ families, model, calls, cost }: Built): string[] {
  const setbacks = groupBy(
    families.flatMap((family) => family.setbacks),
    ({ step }) => step,
  );
  return sentences(
    model === null
      ? "Split by rules. With --model, a model labels the spans, writes what is missing, restyles and judges."
      : `Made ${counted(calls, "model call")}${calls > 0 ? `, at a cost of ${usd(cost)}` : ""}.`,
    ...[...setbacks].map(
      ([step, all]) =>
        `No usable reply to ${step} for ${counted(all.length, "request")}. For example: ${all[0]?.problems[0]}`,
    ),
    setbacks.size > 0 &&
      "Those stay as they were before that step. --retry asks again, and a stronger model fails less.",
    families.some(({ marks }) => marks) && "`mergerate requests spot-check` tests the judge against you.",
    "Next: `mergerate run --agent NAME --request original realistic`.",
  );
}

export function agreementText(found: JudgeAgreement & { sheet: string | null }, terminal: Terminal): string {
  const { families, marks, agreement, interval, failedByPerson, failedByBoth, disagreements, sheet } = found;
  if (sheet !== null)
    return paragraph(
      `Wrote ${printable(sheet)}. Put yes or no under "answer", and give it back to \`mergerate requests spot-check\`.`,
      terminal,
    );
  if (!interval)
    return paragraph(
      "No family has been checked yet. Run this in a terminal, or add --out FILE for a sheet to fill in.",
      terminal,
    );
  const caught =
    failedByPerson > 0
      ? `Of the ${counted(failedByPerson, "fault")} that you found, it found ${failedByBoth}.`
      : "You found no fault, so this does not show that it would catch one.";
  return blocks(
    paragraph(
      `The judge agrees with you on ${percent(agreement, 0)} (${rateRange(interval)}) of ${counted(marks, "mark")} in ${counted(families, "family", "families")}. ${caught}`,
      terminal,
    ),
    disagreements.length > 0 &&
      plainTable(
        ["task", "point", "judge", "its reason"],
        disagreements.map(({ family, point, judgePassed, reason = "" }) => [
          family,
          point,
          judgePassed ? "yes" : "no",
          reason,
        ]),
        terminal,
        4,
      ),
  );
}
