// Results from anywhere, as plain objects, to a decision.
import { analyse, type Observation } from "mergerate";

const tasks = Array.from({ length: 40 }, (_, index) => ({ id: `task-${index}` }));
const solvesOutOfTen = { careful: 8, hasty: 4 };

const observations: Observation[] = Object.entries(solvesOutOfTen).flatMap(([system, solves]) =>
  tasks.map(({ id }, index) => ({ system, task: id, attempt: 1, resolved: index % 10 < solves })),
);
const systems = Object.keys(solvesOutOfTen).map((name) => ({ name }));

console.log(analyse({ systems, tasks, observations }, {}).answer.join("\n"));
