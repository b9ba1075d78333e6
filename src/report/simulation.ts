import { counted, percent, points } from "../domain/figures.js";
import type { Simulation } from "../trials/simulation.js";
import { blocks, conclusionText, paragraph, plainTable, type Terminal } from "./terminal.js";

export function simulationText(simulation: Simulation, terminal: Terminal): string {
  const { runs, tasks, trialShare, excessRegret, agreement, fullPickShownWorse } = simulation;
  const shares = runs.map(({ trials, fullTrials }) => trials / fullTrials).sort((a, b) => a - b);
  const share = (quantile: number): string =>
    percent(shares[Math.floor(quantile * shares.length)] ?? null, 0);
  const worst = runs.reduce((most, { regret }) => Math.max(most, regret), 0);
  const races = `${counted(runs.length, "race")} of ${runs[0]?.systems.length} systems on ${counted(tasks, "task")}`;
  const racing = conclusionText(
    [
      `In ${races}, racing took ${percent(trialShare)} of the full grid's trials.`,
      `Four races in five took between ${share(0.1)} and ${share(0.9)}.`,
      `The pick was the full grid's in ${percent(agreement)} of races. By their scores in the file, it fell short of that one by ${points(excessRegret, 2)} on average (excess regret), and by ${points(worst)} at worst.`,
      `The full grid's pick was "shown worse" in ${percent(fullPickShownWorse)} of races.`,
    ],
    terminal,
  );
  return blocks(racing, picksText(simulation.picks, terminal));
}

function picksText({ draw, tasks, said, real, thirds }: Simulation["picks"], terminal: Terminal): string {
  const near = thirds.map((third, at) => [
    `  ${["least", "middle", "most"][at]} sure third`,
    percent(third.said, 0),
    percent(third.real, 0),
  ]);
  const rows = [
    ["falls short of the best by", points(said.expectedLoss, 2), points(real.expectedLoss, 2)],
    ["is the best", percent(said.chanceBest, 0), percent(real.chanceBest, 0)],
    ["is within 5 points of it", percent(said.chanceNearBest, 0), percent(real.chanceNearBest, 0)],
    ...near,
  ];
  const title = `Picking from ${draw} systems on ${counted(tasks, "task")} with no race, against their scores in the whole file:`;
  return `${paragraph(title, terminal)}\n${plainTable(["the pick", "said", "real"], rows, terminal)}`;
}
