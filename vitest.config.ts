import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { needsOf, toolsOf } from "./scripts/test-needs.mjs";

/** Vitest starts with the largest files, but a short one that drives a program can take minutes, and would end alone. */
class SlowFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    const slowness = ({ moduleId }: TestSpecification): number =>
      Number(needsOf(moduleId).length > 0) + Number(toolsOf(moduleId).length > 0);
    return (await super.sort(files)).toSorted((a, b) => slowness(b) - slowness(a));
  }
}

export default defineConfig({
  oxc: { target: "node20" },
  test: {
    include: ["test/**/*.test.ts"],
    exclude: ["test/fixtures/**"],
    // Tests start real sandboxes, installers and agents. The limit only ends a hang; it measures nothing.
    testTimeout: 900_000,
    hookTimeout: 900_000,
    // One more than there are cores, because tests often wait: for a download, a server's start or a time limit.
    maxWorkers: availableParallelism() + 1,
    sequence: { sequencer: SlowFirst },
  },
});
