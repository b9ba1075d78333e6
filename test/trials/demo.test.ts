// needs: sandbox

import { expect, test } from "vitest";
import { mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";

test("the demo reaches a verdict with no key, says that it is scripted, and can be gone on with", async () => {
  await using place = temporaryFolder();
  writeFiles(place.path, { ".config/mergerate/config.yaml": "test: 'false'\ncaps: {usd: 0.01}" });
  const { exitCode, stdout, stderr } = await mergerate(place, ["demo", "--out", "my demo"]);
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toMatch(/the agents are\s+scripted/);
  expect(stdout).toContain(`cd '${place.path}/my demo'`);

  const { systems, adjacent, variants, concerns } = await mergerateJson(place, ["-C", "my demo", "report"]);
  expect(systems.map(({ name, score }) => [name, Math.round(score * 12)])).toEqual([
    ["scripted-large", 11],
    ["scripted-small", 10],
    ["scripted-hasty", 2],
  ]);
  expect(concerns.find(({ name }) => name === "scripted-small")).toMatchObject({
    passesWithNoConcern: expect.closeTo(8 / 12),
    commonest: [{ kind: "silences-checks", patches: 2 }],
  });
  expect(stdout).toMatch(/^Use scripted-large\.$/m);
  expect(stdout.split("\n").length).toBeLessThanOrEqual(30);
  expect(stderr).not.toMatch(/^(un)?resolved /m);
  expect(variants.ablations).toMatchObject([{ what: "without D", tasks: 12, established: true }]);
  expect(adjacent.map(({ separable }) => separable)).toEqual([false, true]);
  expect(await mergerate(place, ["demo", "--out", "my demo"])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("not empty"),
  });
});
