// needs: time
import { expect, test } from "vitest";
import { changesSince } from "../../src/analysis/updates/changes.js";
import { seededRandom } from "../../src/stats/random.js";
import { drawn, simulated, taskName, times } from "../support/results.js";

const standing = (name, more) => ({ name, fingerprint: name, ...more });
const after = (tasks, names, pick = names[0]) => ({
  pick,
  agents: names.map((name) => standing(name)),
  tasks: times(tasks, taskName),
});
const same = (...names) => names.map((name) => standing(name));

test("an agent that falls behind under the same version is noticed, and harder tasks are not", () => {
  const [old, last] = ["1111111111", after(10, ["a", "b"])];
  const regressed = (a, b) => changesSince(last, same("a", "b"), drawn({ a: old + a, b: old + b })).regressed;
  expect(regressed("0000000100", "1111111110")).toEqual(["a"]);
  expect(regressed("0000000100", "0010000000")).toEqual([]);
  expect(regressed("0000000000", "1111110000")).toEqual([]);
});

test("a new agent is set against the pick on the tasks that both ran, and is no regression", () => {
  const results = drawn({ a: "1111111111", b: "1111100000", c: "00000000--" });
  expect(changesSince(after(10, ["a", "b"]), same("a", "b", "c"), results)).toMatchObject({
    matchups: [{ agent: "c", against: "a", kind: "new agent", tasks: 8, verdict: "worse" }],
    regressed: [],
  });
});

test("a release that a budget cut short is told once its trials settle it", () => {
  const release = standing("a", { fingerprint: "a2", replaces: "a" });
  const last = { ...after(10, []), agents: [release] };
  const found = (a2) => changesSince(last, [release], drawn({ a: "1111111111", a2 }));
  expect(found("000-------").matchups).toEqual([]);
  expect(found("0000000000").regressed).toEqual(["a"]);
});

test("with nothing changed but a version and the tasks' difficulty, at most 5% of updates raise an alarm", () => {
  const random = seededRandom(1);
  const agents = [standing("a", { fingerprint: "a2", replaces: "a" }), ...same("b", "c")];
  const alarms = times(200, () => {
    const drop = random() * 0.4;
    const chance = (skill) => (column) => skill - (column < 30 ? 0 : drop);
    const chances = { a: chance(0.7), a2: chance(0.7), b: chance(0.7), c: chance(0.55) };
    return changesSince(after(30, ["a", "b", "c"]), agents, simulated(chances, { tasks: 45, random }));
  }).filter(({ regressed }) => regressed.length > 0);
  expect(alarms.length / 200).toBeLessThanOrEqual(0.05);
});
