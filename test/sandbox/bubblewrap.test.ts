// needs: sandbox, containers

import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import which from "which";
import { packagePath } from "../../src/files/package-root.js";
import { Bubblewrap } from "../../src/sandbox/bubblewrap/bubblewrap.js";
import { Lender } from "../../src/sandbox/lending/lender.js";
import { testTool } from "../support/folders.js";
import { runIn, testSandbox } from "../support/sandbox.js";
import { until } from "../support/until.js";
import { sandboxContract } from "./contract.js";
import { mineAndRun } from "./whole-job.js";

const OLD = testTool("old-bubblewrap", "usr", "bin");
const hasOld = /^bubblewrap 0\.(\d|10)\./.test(
  spawnSync(`${OLD}/bwrap`, ["--version"]).stdout?.toString() ?? "",
);
const hasOverlayOption = `${spawnSync("bwrap", ["--help"]).stdout}`.includes("--overlay-src");
const withOld = { settings: { sandbox: "bubblewrap" }, env: { PATH: `${OLD}:${process.env.PATH}` } };

describe.runIf(process.platform === "linux")("bubblewrap", () => {
  sandboxContract(() => ({ settings: { sandbox: "bubblewrap" } }));

  test("mine and run work", () => mineAndRun({ sandbox: "bubblewrap" }));

  test("an offline box lists a name server, as some libraries demand, and it is not the host's", async () => {
    await using rig = await testSandbox();
    await using box = await rig.open();
    expect((await runIn(box, ["cat", "/etc/resolv.conf"])).stdout).toBe("nameserver 127.0.0.1\n");
  });

  test("a failure to set up rejects, though bubblewrap exits with 1 as a command might", async () => {
    await using rig = await testSandbox();
    await using box = await rig.open({
      mounts: [{ source: await rig.folder(), target: "/usr/new", mode: "read" }],
    });
    await expect(runIn(box, "true")).rejects.toThrow(/The sandbox failed: bwrap: .*\/usr\/new/);
  });

  test("nothing outlives a kill -9 that comes while a box is starting", async () => {
    await using rig = await testSandbox();
    // The delay makes sure that the kill comes first.
    const slow = await rig.folder({ bwrap: `#!/bin/sh\nsleep 0.3\nexec '${which.sync("bwrap")}' "$@"\n` });
    chmodSync(join(slow, "bwrap"), 0o755);
    const env = { ...rig.needs.env, PATH: `${slow}:${process.env.PATH}` };
    const command = `true ${Math.random()}`;
    const holder = ["--import", "tsx", packagePath("test/sandbox/holder.ts"), "{}", command, "at-once"];
    expect(spawnSync(process.execPath, holder, { env, stdio: "ignore" }).signal).toBe("SIGKILL");
    await until(() => spawnSync("pgrep", ["-f", command]).status === 1);
  });

  test("the end of a command does not flush the disk", async () => {
    await using rig = await testSandbox();
    await using box = await rig.open({
      mounts: [{ source: await rig.folder(), target: "/workspace", mode: "overlay" }],
    });
    for (const _ of ["first", "second"])
      expect((await runIn(box, "grep /workspace /proc/mounts")).stdout).toMatch(/^overlay .*volatile/);
  });

  test.each(hasOverlayOption ? ["option", "copy"] : ["copy"])(
    "where `unshare` cannot mount an overlay, the method %s stands in",
    async (overlays) => {
      const start = async ({ env, scratch, hidden }) =>
        new Bubblewrap({
          program: "bwrap",
          overlays,
          env,
          scratch,
          lender: new Lender({ env, scratch, hidden }),
        });
      await using rig = await testSandbox({ start });
      const mounts = [{ source: await rig.folder({ file: "1" }), target: "/workspace", mode: "overlay" }];
      for (const _ of ["first", "second"]) {
        await using box = await rig.open({ mounts });
        await runIn(box, "echo 2 >> /workspace/file");
        expect((await runIn(box, "cat /workspace/file")).stdout).toBe("12\n");
      }
    },
  );
});

describe.runIf(hasOld)("bubblewrap without overlay options", () => {
  sandboxContract(() => withOld);

  test("still gets a real overlay", async () => {
    await using rig = await testSandbox(withOld);
    await using box = await rig.open({
      mounts: [{ source: await rig.folder(), target: "/workspace", mode: "overlay" }],
    });
    expect((await runIn(box, "grep /workspace /proc/mounts")).stdout).toMatch(/^overlay /);
  });
});
