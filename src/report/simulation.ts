import { counted, percent, points } from "../domain/figures.js";
import type { Simulation } from "../trials/simulation.js";
import { conclusionText, type Terminal } from "./terminal.js";

export function simulationText(simulation: Simulation, terminal: Terminal): string {
  const { runs, tasks, trialShare, excessRegret, agreement, fullPickShownWorse } = simulation;
  const shares = runs.map(({ trials, fullTrials }) => trials / fullTrials).sort((a, b) => a - b);
  const share = (quantile: number): string =>
    percent(shares[Math.floor(quantile * shares.length)] ?? null, 0);
  const worst = runs.reduce((most, { regret }) => Math.max(most, regret), 0);
  const races = `${counted(runs.length, "race")} of ${runs[0]?.systems.length} systems on ${counted(tasks, "task")}`;
  return conclusionText(
    [
      `In ${races}, racing took ${percent(trialShare)} of the full grid's trials.`,
      `Four races in five took between ${share(0.1)} and ${share(0.9)}.`,
      `The pick was the full grid's in ${percent(agreement)} of races. By their scores in the file, it fell short of that one by ${points(excessRegret, 2)} on average (excess regret), and by ${points(worst)} at worst.`,
      `The full grid's pick was "shown worse" in ${percent(fullPickShownWorse)} of races.`,
    ],
    terminal,
  );
}
