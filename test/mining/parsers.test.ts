import fc from "fast-check";
import { expect, it } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { Repository } from "../../src/git/repository.js";
import { errorLine } from "../../src/mining/diagnosis/causes.js";
import { linesChanged } from "../../src/mining/history/changes.js";
import { sinceTime } from "../../src/mining/history/revisions.js";
import { titleOf, typeOf } from "../../src/mining/request/text.js";
import { timeoutIn } from "../../src/toolchains/reports/timeouts.js";
import { readRegistryGrant } from "../../src/workspace/registry-grant.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";

const SEEDED = { seed: 1, numRuns: 200 };
const anyText = fc.string({ unit: "binary" });

it("reads any date and any age, and gives other text a time or a refusal", () => {
  const dates = fc.date({ min: new Date(0), max: new Date("2100-01-01"), noInvalidDate: true });
  fc.assert(
    fc.property(dates, fc.nat(5000), anyText, (date, days, text) => {
      expect(sinceTime(date.toISOString())).toBe(date.getTime());
      expect(sinceTime(`${days} Days ago`, 0)).toBe(0 - days * 86_400_000);
      try {
        expect(sinceTime(text)).not.toBeNaN();
      } catch (error) {
        expect(error).toBeInstanceOf(InputError);
      }
    }),
    SEEDED,
  );
});

it("takes a title and a type from the first line alone", () => {
  fc.assert(
    fc.property(fc.constantFrom("Fix the sum", "Add a sum", "Tidy"), anyText, (title, body) => {
      expect(titleOf(`\n${title}\n${body}`)).toBe(title);
      expect(typeOf(`${title}\n${body} fix add`)).toBe(typeOf(title));
    }),
    SEEDED,
  );
});

it("finds the refused connection in any log, and never looks at the side without the fix", () => {
  const lines = fc.array(fc.oneof(fc.string(), fc.constant("Error: expected 2")));
  fc.assert(
    fc.property(lines, lines, (before, after) => {
      const log = [...before, "connect ECONNREFUSED 127.0.0.1:5432", ...after].join("\n");
      expect(errorLine("no-report", log)).toBe("connect ECONNREFUSED 127.0.0.1:5432");
      expect(errorLine("no-report", `[without the fix]\n${log}`)).toBeUndefined();
    }),
    SEEDED,
  );
});

it("counts the lines of a fix's own files, whatever they are called", async () => {
  await using repo = testRepository();
  const file = fc.tuple(fc.stringMatching(/^[a-z0-9 \t\n"é*-]{1,12}$/), fc.integer({ min: 1, max: 9 }));
  const spans = [];
  let base = repo.commit("Start");
  for (const [at, [name, lines]] of fc.sample(file, { seed: 1, numRuns: 12 }).entries()) {
    const path = `part${at}/${name}`;
    const commit = repo.commit("Add", { [path]: "line\n".repeat(lines), [`other${at}`]: "line\n" });
    spans.push({ base, commit, code: [path], lines });
    base = commit;
  }
  expect(await linesChanged(spans, await Repository.open(repo.path))).toEqual(
    spans.map(({ lines }) => lines),
  );
});

it("finds a registry's token in each way that package managers write one", async () => {
  await using home = temporaryFolder();
  const spellings = [
    (token) => `//registry.example.invalid/:_authToken=${token}`,
    (token) => `npmAuthToken: "${token}"`,
    (token) => `machine example.invalid login me password ${token}`,
    (token) => `<server><password>${token}</password></server>`,
    (token) => `index-url = https://me:${token}@example.invalid/simple`,
  ];
  const tokens = fc.stringMatching(/^[A-Za-z0-9_.+-]{8,40}$/);
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...spellings), tokens, async (spell, token) => {
      writeFiles(home.path, { settings: `# ours\r\n${spell(token)}\r\n` });
      const registries = { files: ["~/settings"], variables: [] };
      expect((await readRegistryGrant({ registries }, { HOME: home.path })).secrets).toContain(token);
    }),
    SEEDED,
  );
});

it("tells a runner's time limit from a failure that merely speaks of time", () => {
  const messages = [
    "Timeout of 2000ms exceeded. For async tests and hooks, ensure done() is called",
    'Error: thrown: "Exceeded timeout of 5000 ms for a test.',
    "Failed: Timeout (>5.0s) from pytest-timeout.",
    "assert client.timeout == 30",
    "expected 1 to be 2\n    at timed out",
  ];
  expect(messages.map((message) => timeoutIn(message).timedOut)).toEqual([
    true,
    true,
    true,
    undefined,
    undefined,
  ]);
});
