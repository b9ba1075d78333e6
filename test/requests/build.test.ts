// needs: time

import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { exportTo } from "../../src/app/export.js";
import { importFrom } from "../../src/app/import.js";
import { buildRequests } from "../../src/app/requests/build.js";
import { profileRequests } from "../../src/app/requests/profile.js";
import { spotCheck } from "../../src/app/requests/spot-check.js";
import { Catalogue } from "../../src/requests/catalogue.js";
import { Store } from "../../src/store/store.js";
import { cleanEnvironment, mergerate } from "../support/cli.js";
import { writeFiles } from "../support/folders.js";
import { modelServer, TEST_KEY } from "../support/model-server.js";
import { testRepository } from "../support/repository.js";
import { paperTask } from "../support/stand-in.js";

const REQUEST = "total is wrong for an empty cart\n\nSeen in the checkout.";
const POINTS = ["type", "placement", "coherence", "truth", "discretion", "meaning", "style"];
const marks = (failing) =>
  Object.fromEntries(POINTS.map((point) => [point, { reason: "Because.", passed: point !== failing }]));

const GOOD = {
  split: {
    type: "bug",
    labels: [
      { span: 1, field: "P" },
      { span: 2, field: "A" },
    ],
  },
  write: { P: null, D: "An empty cart should have a total of 0.", R: "Call `total([])`." },
  restyle: {
    P: "empty cart total is wrong",
    D: "make the empty cart total 0",
    R: "just call `total([])`",
    A: "seen in checkout",
  },
  judge: marks(),
};
const STEPS = {
  split: "numbered spans",
  write: "Write the fields",
  restyle: "Reword each field",
  judge: "You check how",
};

/** A repository with one task, and a model that gives the good reply wherever `replies` has no other. */
async function bench(replies = {}) {
  const repo = testRepository();
  const base = repo.commit("Start", {
    "src/total.js": "export const total = (prices) => prices.reduce(add);\n",
  });
  const commit = repo.commit("Mend", {
    "src/total.js": "export const total = (prices) => prices.reduce(add, STARTING_TOTAL);\n",
    "test/total.js": "assert.equal(total([]), 0);\n",
  });
  const store = Store.open(join(repo.path, ".mergerate"));
  store.tasks.put(
    paperTask("cart", {
      base,
      commit,
      request: REQUEST,
      fixFiles: ["src/total.js"],
      testFiles: ["test/total.js"],
    }),
  );
  const steps = [];
  const server = await modelServer(({ raw, tools }) => {
    const step = Object.keys(STEPS).find((name) => raw.includes(STEPS[name]));
    const reply = replies[step]?.(raw) ?? GOOD[step];
    steps.push(step);
    if (reply.status) return reply;
    if (typeof reply === "string") return { text: reply };
    return tools.length > 0 ? { call: { name: tools[0], input: reply } } : { text: JSON.stringify(reply) };
  });
  const plans = [];
  const options = {
    directory: repo.path,
    env: cleanEnvironment(repo.home, server.env),
    approve: async ({ lines }) => plans.push(lines.join("\n")),
  };
  return {
    repo,
    store,
    server,
    steps,
    plans,
    options,
    build: (more) => buildRequests({ ...options, model: "claude-sonnet-5-5", ...more }),
    text: (variant) => new Catalogue(store).composer(variant)(store.tasks.get("cart")).text,
    async [Symbol.asyncDispose]() {
      store[Symbol.dispose]();
      await server[Symbol.asyncDispose]();
      await repo[Symbol.asyncDispose]();
    },
  };
}

describe("requests build", () => {
  test.each([
    ["claude-sonnet-5-5", "messages"],
    ["claude-3-5-haiku-latest", "messages"],
    ["gpt-6.1-sol", "responses"],
    ["openai/local-model", "chat"],
    ["gemini-3.8-flash", "chat"],
  ])("with %s, splits, writes, restyles and judges, and buys nothing twice", async (model, protocol) => {
    await using b = await bench();
    const built = await b.build({ model });
    expect(b.steps).toEqual(["split", "write", "restyle", "judge"]);
    expect(new Set(b.server.requests.map((request) => request.protocol))).toEqual(new Set([protocol]));
    expect(built.families).toMatchObject([
      { written: ["D", "R"], fields: { A: "Seen in the checkout." }, setbacks: [] },
    ]);
    expect(built.cost).toEqual(model.includes("local") ? null : expect.toSatisfy((cost) => cost > 0));
    expect(b.plans).toEqual([
      expect.stringMatching(/About 4 model calls.*(Likely cost: \$0|cost is unknown)/s),
    ]);
    expect(b.text("DP@casual")).toBe("make the empty cart total 0\n\nempty cart total is wrong");
    expect(b.text("realistic")).toBe("empty cart total is wrong");
    expect(b.text("original")).toBe(REQUEST);

    expect(await b.build({ model })).toMatchObject({ calls: 0, families: built.families });
    expect(await b.build({ model: undefined })).toMatchObject({ families: [{ written: ["D", "R"] }] });
    expect(b.plans).toHaveLength(1);
  });

  test("calls nothing before the plan is accepted", async () => {
    await using b = await bench();
    const { exitCode, stderr } = await mergerate(b.repo, ["requests", "build", "--model", "gpt-6.1-sol"], {
      env: b.server.env,
    });
    expect([exitCode, b.steps]).toEqual([2, []]);
    expect(stderr).toContain("Likely cost");
  });

  test.each(["The total should start from STARTING_TOTAL.", "diff --git a/test/total.js b/test/total.js"])(
    "tells the model that %j gives the fix away, and takes its next reply",
    async (D) => {
      const leaky = { ...GOOD.write, D };
      await using b = await bench({
        write: (raw) => (raw.includes("gives the fix away") ? undefined : leaky),
      });
      await b.build();
      expect(b.steps).toEqual(["split", "write", "write", "restyle", "judge"]);
      expect(b.text("D")).toBe(GOOD.write.D);
    },
  );

  test("written fields wait for the judge, and are not bought again", async () => {
    let bad = true;
    await using b = await bench({ judge: () => (bad ? "No idea." : undefined) });
    expect((await b.build()).families).toMatchObject([{ written: [], fields: { D: null } }]);
    bad = false;
    expect((await b.build({ retry: true })).families).toMatchObject([{ written: ["D", "R"] }]);
    expect(b.steps.filter((step) => step === "write")).toHaveLength(1);
  });

  test("bad replies lose nothing, are not bought again, and --retry asks anew", async () => {
    let bad = true;
    await using b = await bench({
      split: () => (bad ? { type: "bug", labels: [{ span: 9, field: "P" }] } : undefined),
      write: () => (bad ? 'Sure! {"P": "The' : undefined),
      restyle: () => (bad ? { P: "fix cartTotal in 5 files" } : undefined),
      judge: () => (bad ? { status: 400, message: "The prompt is too long." } : undefined),
    });
    const { families } = await b.build();
    expect(families).toMatchObject([
      { fields: { P: REQUEST }, written: [], styled: {}, setbacks: { length: 4 } },
    ]);
    expect(b.text("realistic")).toBe(REQUEST);
    expect((await b.build()).calls).toBe(0);
    bad = false;
    expect((await b.build({ retry: true })).families).toMatchObject([{ written: ["D", "R"], setbacks: [] }]);
  });

  test("resumes after the provider fails, and never shows the key", async () => {
    let down = true;
    await using b = await bench({
      restyle: () => (down ? { status: 401, message: `No such key: ${TEST_KEY}` } : undefined),
    });
    await expect(b.build()).rejects.toMatchObject({
      name: "InputError",
      message: expect.stringContaining("No such key: [redacted]"),
    });
    down = false;
    expect((await b.build()).calls).toBe(2);
  });

  test.each([
    ["discretion", undefined],
    ["style", "total is wrong for an empty cart"],
  ])("a family that fails on %s has the minimal variant %j", async (point, text) => {
    await using b = await bench({ judge: () => marks(point) });
    await b.build();
    expect(b.text("minimal")).toBe(text);
  });

  test("an edited request outdates its family", async () => {
    await using b = await bench();
    await b.build();
    b.store.tasks.put({ ...b.store.tasks.get("cart"), request: "It breaks" });
    expect(b.text("full")).toBe("It breaks");
  });

  test("makes a profile's style and the configured mixes", async () => {
    await using b = await bench();
    writeFiles(b.repo.path, {
      "prompts.csv": "prompt\nwhy does login crash? it should not\n",
      "mergerate.yaml": "requests: { mixes: { steps: { bug: { RP: 1 }, feature: { P: 1 } } } }",
    });
    await profileRequests({ ...b.options, file: "prompts.csv" });
    await b.build({ mixes: ["team"] });
    expect(b.server.requests[2].raw).toContain("Ask questions");
    expect(b.text("team")).toBe("empty cart total is wrong\n\nmake the empty cart total 0");
    expect(b.text("steps")).toBe("Call `total([])`.\n\ntotal is wrong for an empty cart");
  });

  test.each([undefined, "truth"])(
    "a family that failed on %s survives export and import whole",
    async (point) => {
      await using b = await bench({ judge: () => marks(point) });
      await using other = testRepository();
      await b.build();
      const { path } = await exportTo({ ...b.options, format: "realswe", out: "out" });
      await importFrom({ ...b.options, directory: other.path, path });
      using store = Store.open(join(other.path, ".mergerate"));
      expect(store.families.all()).toEqual([{ ...b.store.families.get("cart"), origin: expect.anything() }]);
    },
  );
});

describe("requests spot-check", () => {
  test("sets a person's marks beside the judge's, from a sheet that does not show them", async () => {
    await using b = await bench();
    await b.build();
    const { sheet } = await spotCheck({ ...b.options, out: "sheet.csv" });
    const blank = readFileSync(sheet, "utf8");
    expect(blank).not.toContain("Because.");
    await expect(spotCheck({ ...b.options, out: "sheet.csv" })).rejects.toThrow(/already exists/);

    writeFileSync(
      sheet,
      blank.replace(/^(\w+):.*\?"?,/gm, (row, point) => row + (point === "truth" ? "No" : "yes")),
    );
    expect(await spotCheck({ ...b.options, file: sheet })).toMatchObject({
      marks: 7,
      agreement: 6 / 7,
      failedByPerson: 1,
      failedByBoth: 0,
      disagreements: [{ family: "cart", point: "truth", judgePassed: true }],
    });
  });

  test("asks about each family once", async () => {
    await using b = await bench();
    await b.build();
    let asked = 0;
    const mark = async ({ points }) => ++asked && points.map(({ name }) => ({ point: name, passed: true }));
    await spotCheck({ ...b.options, mark });
    expect([(await spotCheck({ ...b.options, mark })).agreement, asked]).toEqual([1, 1]);
  });
});
