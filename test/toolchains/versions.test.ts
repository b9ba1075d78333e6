import { expect, test } from "vitest";
import { runtimes } from "../../src/toolchains/registry.js";
import { bestAmong, neededIn, versionIn, wishesAmong } from "../../src/toolchains/versions.js";

const runtime = (name) => runtimes.find((one) => one.name === name);

test.each([
  ["python", ["3.12"], "3.11.7 3.12.1 3.12.4 3.13.0", "3.12.4"],
  ["python", ["3.12.1"], "3.12.1 3.12.4", "3.12.1"],
  ["python", ["3.12.9"], "3.11.7 3.12.4", "3.12.4"],
  ["python", ["3.14", "3.13", "3.12"], "3.11.7 3.12.1 3.13.0", "3.13.0"],
  ["python", [">=3.10, !=3.11.*, <4"], "3.9.1 3.10.2 3.13.0", "3.10.2"],
  ["python", ["~=3.12.0"], "3.11.7 3.13.0", undefined],
  ["python", ["==3.12.*"], "3.11.7 3.12.1", "3.12.1"],
  ["python", ["3.6", ">=3.6"], "3.6.15 3.11.7", "3.11.7"],
  ["python", ["3.x", ">=3.12"], "3.11.7 3.13.0", "3.13.0"],
  ["node", ["lts/jod"], "20.20.2 22.1.0 24.0.0", "22.1.0"],
  ["node", ["lts/*", "^22.12 || >=24"], "20.20.2 22.1.0 24.0.0", "24.0.0"],
  ["node", ["22.x"], "20.20.2", undefined],
  ["node", ["22.14.0", ">=22.12"], "22.1.0", undefined],
  ["java", ["1.8"], "8.0.402 17.0.15", "8.0.402"],
  ["java", ["21.0.5-tem"], "17.0.15 21.0.2", "21.0.2"],
  ["go", ["stable", ">=1.26.0"], "1.25.3 1.26.8", "1.26.8"],
  ["rust", ["nightly-2026-01-01", ">=1.80"], "1.95.0 1.97.0-nightly", "1.97.0-nightly"],
  ["rust", [">=1.96"], "1.95.0 1.97.0-nightly", undefined],
])("%s %j among %s is %s", (name, asked, installed, expected) => {
  const wishes = wishesAmong(
    asked.map((version) => ({ version, source: "ci.yml" })),
    runtime(name),
  );
  const copies = installed.split(" ").map((version) => ({ version }));
  expect(bestAmong(copies, wishes, runtime(name))?.version).toBe(expected);
});

test.each([
  ["go", "go version go1.26.8 linux/amd64", "1.26.8"],
  ["java", "javac 1.8.0_402", "8.0.0"],
  ["java", "javac 25", "25.0.0"],
  ["python", "Python 3.13.0", "3.13.0"],
  ["rust", "rustc 1.97.0-nightly (abc 2026-05-01)", "1.97.0-nightly"],
])("%s says %j", (name, said, expected) => expect(versionIn(said, runtime(name))).toBe(expected));

test.each([
  [
    "python",
    "Because the current Python version (3.11.7) does not satisfy\n      Python>=3.12 and django",
    ">=3.12",
  ],
  ["go", "go: go.mod requires go >= 1.27.0 (running go 1.26.8)", ">=1.27.0"],
  ["java", "error: release version 21 not supported", ">=21"],
])("%s needs what %j says", (name, log, expected) =>
  expect(neededIn(log, runtime(name)).version).toBe(expected),
);
