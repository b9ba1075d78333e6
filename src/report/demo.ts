import { quote } from "shell-quote";
import type { Report } from "./findings.js";
import { firstScreen } from "./render/first-screen.js";
import { outlineOf } from "./sections.js";
import { paragraph, printable, type Terminal } from "./terminal.js";

const NEXT_STEPS = {
  "report --details": "the evidence",
  review: "judge the patches blind, in a browser",
};

export function demoText(
  { repository, report }: { repository: string; report: Report },
  terminal: Terminal,
): string {
  const steps = Object.entries(NEXT_STEPS).map(
    ([command, purpose]) => `  mergerate ${command.padEnd(18)}${terminal.colors.dim(`# ${purpose}`)}`,
  );
  const invitation = paragraph(
    "Run `mergerate` in a repository of your own, or go on in the demo's:",
    terminal,
  );
  return firstScreen(
    outlineOf(report),
    terminal,
    [invitation, `  cd ${printable(quote([repository]))}`, ...steps].join("\n"),
  );
}
