// needs: time

import { describe, expect, test } from "vitest";
import { matrixOf } from "../../src/analysis/matrix.js";
import { learnRouter } from "../../src/analysis/routing/learned-router.js";
import { oracleOf } from "../../src/analysis/routing/oracle.js";
import { analyse } from "../../src/report/findings.js";
import { seededRandom, shuffled } from "../../src/stats/random.js";
import { mean } from "../../src/stats/summary.js";
import { simulated, taskName, times } from "../support/results.js";

const copies = (count, chance) => Object.fromEntries(times(count, (copy) => [`copy-${copy}`, chance]));
const SPECIALISTS = { even: (task) => (task % 2 ? 0.1 : 0.9), odd: (task) => (task % 2 ? 0.9 : 0.1) };

test("among identical systems, any difference at all is established at most 5% of the time", () => {
  const random = seededRandom(1);
  const findings = times(400, () =>
    analyse(
      simulated(
        copies(5, () => 0.5),
        { tasks: 40, random },
      ),
    ),
  );
  expect(
    mean(findings.map(({ pairs }) => Number(pairs.some((pair) => pair.established)))),
  ).toBeLessThanOrEqual(0.05);
  expect(mean(findings.map(({ pairs }) => Number(pairs.some((pair) => pair.separable))))).toBeGreaterThan(
    0.1,
  );
});

describe("surviving headroom, over 300 simulations", () => {
  function oracles(chances) {
    const random = seededRandom(2);
    return times(300, () => {
      const { rows, tasks } = matrixOf(simulated(chances, { tasks: 100, attempts: 5, random }));
      return oracleOf(rows, tasks);
    });
  }

  test("is none for identical systems, whose oracle looks large", () => {
    const found = oracles(copies(6, (task) => 0.2 + 0.006 * task));
    const surviving = found.map(({ survivingHeadroom }) => survivingHeadroom);
    expect(mean(found.map(({ headroom }) => headroom))).toBeGreaterThan(0.3);
    expect(Math.abs(mean(surviving))).toBeLessThan(0.01);
    expect(Math.min(...surviving)).toBeLessThan(0);
  });

  test("is the true 40 points for two specialists", () => {
    const surviving = oracles(SPECIALISTS).map(({ survivingHeadroom }) => survivingHeadroom);
    expect(Math.abs(mean(surviving) - 0.4)).toBeLessThan(0.02);
  });
});

describe("the learned router", () => {
  const TASKS = 200;
  const filler = (random) =>
    times(30, () => `w${String.fromCharCode(97 + random() * 26, 97 + random() * 9)}`).join(" ");
  const SIGNALS = {
    repository: (task) => ({ repository: task % 2 ? "web" : "parser" }),
    size: (task, random) => ({ size: Math.ceil(random() * 18) + (task % 2 ? 0 : 20) }),
    request: (task, random) => ({ request: `${filler(random)}${task % 2 ? " Deadlock" : ""}` }),
  };

  function routerFor(describe, random, arrange = (features) => features) {
    const results = simulated({ ...SPECIALISTS, plain: () => 0.5 }, { tasks: TASKS, random });
    const features = arrange(
      times(TASKS, (task) => ({ request: filler(random), ...describe(task, random) })),
    );
    const described = features.map((feature, task) => ({ id: taskName(task), ...feature }));
    const { rows, tasks } = matrixOf({ ...results, tasks: described });
    return learnRouter(rows, tasks, 1);
  }

  test.each(Object.keys(SIGNALS))("finds a signal planted in the %s", (kind) => {
    const router = routerFor(SIGNALS[kind], seededRandom(3));
    expect(router.helps).toBe(true);
    expect(router.gain).toBeGreaterThan(0.25);
    expect(router.rules[0].kind).toBe(kind);
  });

  test("gains nothing once the labels are shuffled", () => {
    const random = seededRandom(4);
    const routers = times(60, () =>
      routerFor(SIGNALS.repository, random, (features) => shuffled(features, random)),
    );
    expect(Math.abs(mean(routers.map(({ gain }) => gain)))).toBeLessThan(0.01);
    expect(mean(routers.map(({ helps }) => Number(helps)))).toBeLessThanOrEqual(0.05);
  });
});
