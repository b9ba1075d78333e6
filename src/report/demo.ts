import { quote } from "shell-quote";
import type { Family } from "../domain/family.js";
import type { Report } from "./findings.js";
import { outlineText } from "./render/text.js";
import { familyText } from "./requests/split.js";
import { outlineOf } from "./sections.js";
import { blocks, paragraph, printable, type Terminal } from "./terminal.js";

const LABEL =
  "This is a demo. The sandbox, the tests and the statistics are real; the agents are scripted, and their costs are invented.";

const NEXT_STEPS = {
  review: "judge their patches blind, in a browser",
  "report --worth 50": "one pick, at $50 a solved task",
  tasks: "what was mined",
};

export function demoText(
  { repository, report, family }: { repository: string; report: Report; family: Family | undefined },
  terminal: Terminal,
): string {
  const { dim, yellow } = terminal.colors;
  const steps = Object.entries(NEXT_STEPS).map(
    ([command, purpose]) => `  mergerate ${command.padEnd(19)}${dim(`# ${purpose}`)}`,
  );
  return blocks(
    `\n${yellow(paragraph(LABEL, terminal))}`,
    outlineText(outlineOf(report), terminal),
    family &&
      `Each request is a family of fields, and the variant no-D leaves out D:\n${familyText(family, terminal)}`,
    ["Go on in the demo's repository:", `  cd ${printable(quote([repository]))}`, ...steps].join("\n"),
    paragraph("To compare real agents, run `mergerate` in a repository of your own.", terminal),
  );
}
