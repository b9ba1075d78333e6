// needs: sandbox, containers

import { describe, test } from "vitest";
import { sandboxContract } from "./contract.js";
import { mineAndRun } from "./whole-job.js";

describe("sandbox-runtime", () => {
  sandboxContract(() => ({ settings: { sandbox: "sandbox-runtime" } }));

  test("mine and run work", () => mineAndRun({ sandbox: "sandbox-runtime" }));
});
