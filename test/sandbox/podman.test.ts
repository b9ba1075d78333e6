// needs: sandbox, containers

import { chmodSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { TEST_IMAGE, testPodman } from "../support/podman.js";
import { runIn, testSandbox } from "../support/sandbox.js";
import { sandboxContract } from "./contract.js";
import { mineAndRun } from "./whole-job.js";

describe.runIf(process.platform === "linux")("Podman", () => {
  let engine: ReturnType<typeof testPodman>;
  beforeAll(() => {
    engine = testPodman();
  });
  afterAll(() => engine?.[Symbol.asyncDispose]());

  describe("contract", () => {
    sandboxContract(() => ({ settings: { sandbox: "podman", image: TEST_IMAGE }, env: engine.env }));
  });

  test("mine and run work, and naming an image selects containers", () =>
    mineAndRun({ image: TEST_IMAGE }, engine.env));

  test("a task's own image is used though bubblewrap was chosen", async () => {
    await using rig = await testSandbox({ env: engine.env });
    await using box = await rig.open({ image: TEST_IMAGE });
    expect(rig.sandbox.identity).toMatch(/^bubblewrap/);
    expect((await runIn(box, "echo $FROM_IMAGE")).stdout).toBe("yes\n");
  });

  test("the devcontainer is built without the repository's files, and gains the tools that it lacks", async () => {
    await using root = temporaryFolder();
    await using host = temporaryFolder();
    writeFiles(root.path, {
      "fix.js": "the fix",
      ".devcontainer/devcontainer.json":
        '{ "build": { "dockerfile": "Dockerfile", "context": "..", "args": { "WHO": "us" } } }',
      ".devcontainer/Dockerfile": `FROM ${TEST_IMAGE}\nARG WHO\nENV WHO=$WHO\nCOPY . /app`,
    });
    writeFiles(host.path, {
      "node_modules/semver/package.json": JSON.stringify({ name: "semver", version: "7.6.0" }),
      "node_modules/semver/bin/semver": "#!/bin/false",
      "bin/ours": "#!/bin/sh\necho ours",
    });
    const programs = ["node_modules/semver/bin/semver", "bin/ours"].map((path) => join(host.path, path));
    for (const program of programs) chmodSync(program, 0o755);
    const PATH = [...programs.map((program) => join(program, "..")), process.env.PATH].join(":");
    await using rig = await testSandbox({
      settings: { sandbox: "podman" },
      env: { ...engine.env, PATH },
      root: root.path,
    });
    await using box = await rig.open({ tools: ["semver", "ours"] });
    const { stdout } = await runIn(box, "echo $WHO; ls /app; ours; semver --help | head -n 1");
    expect(stdout).toBe("us\nDockerfile\ndevcontainer.json\nours\nSemVer 7.6.0\n");
    expect(rig.events).toContainEqual({ type: "stage", message: "Building an image with semver" });
  });

  test("an agent with no package is asked for its version in a container, and never on the host", async () => {
    await using host = temporaryFolder();
    // No such release exists, so the build ends at once, and names it.
    writeFiles(host.path, { opencode: '#!/bin/sh\n[ "$FROM_IMAGE" ] && echo 0.0.4242 || echo 0.0.1111' });
    chmodSync(join(host.path, "opencode"), 0o755);
    await using rig = await testSandbox({
      settings: { sandbox: "podman", image: TEST_IMAGE },
      env: { ...engine.env, PATH: `${host.path}:${process.env.PATH}` },
    });
    await expect(rig.open({ tools: ["opencode"] })).rejects.toThrow("@0.0.4242");
  });

  test("no container is left, not even of the process that was killed", async () => {
    await expect.poll(() => engine.podman("ps", "--all", "--quiet"), { timeout: 60_000 }).toBe("");
  });
});
