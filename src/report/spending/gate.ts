import type { GateFindings } from "../../analysis/decision/gate.js";
import { gateSentences } from "../../analysis/wording/gate.js";
import { counted, duration, percent, usd } from "../../domain/figures.js";
import { rateRange } from "../../domain/phrases.js";
import { markdownReport } from "../markdown.js";
import { sheet } from "../outline/outline.js";
import type { Terminal } from "../terminal.js";
import { conclusionText } from "../terminal.js";

export function gateText(gate: GateFindings, terminal: Terminal): string {
  return conclusionText(gateSentences(gate), terminal);
}

export function gateMarkdown(gate: GateFindings): string {
  const [title = "", ...text] = gateSentences(gate);
  const rows = (["candidate", "baseline"] as const).map((role) => {
    const { name, score, interval, cost, seconds, unscored } = gate[role];
    return [
      role,
      name,
      percent(score),
      interval ? rateRange(interval) : "",
      cost ? usd(cost.perTask) : "",
      seconds ? duration(seconds.perTask) : "",
      unscored.trials > 0 ? String(unscored.trials) : "",
    ];
  });
  const titles = ["Role", "Name", "Pass rate", "95% interval", "Cost a task", "Time a task", "Unscored"];
  return markdownReport({
    title: "mergerate gate",
    subtitle: counted(gate.comparison.tasks, "task"),
    headline: { title, text, badges: [], figures: [] },
    sections: [{ id: "rates", title: "Pass rates", tables: [sheet(titles, rows, 2)] }],
  });
}
