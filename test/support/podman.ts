// needs: containers

import { execFileSync } from "node:child_process";
import { mkdtempSync } from "node:fs";
import { join } from "node:path";
import { removeTree } from "../../src/files/remove.js";
import { testTool, writeFiles } from "./folders.js";

export const TEST_IMAGE = "localhost/mergerate-test:1";

/** A Podman of the test's own, with one small image. Its settings suit a machine without systemd. */
export function testPodman() {
  // Podman refuses a long path for its state.
  const path = mkdtempSync("/tmp/mr-podman-");
  writeFiles(path, {
    "containers.conf": `[containers]
default_ulimits = ["nofile=1024:1024", "nproc=4096:4096"]
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "none"
tmp_dir = "${path}/state"
`,
    "storage.conf": `[storage]
driver = "overlay"
graphroot = "${path}/images"
rootless_storage_path = "${path}/images"
runroot = "${path}/run"
[storage.options.overlay]
skip_mount_home = "true"
`,
  });
  const env = {
    CONTAINERS_CONF: join(path, "containers.conf"),
    CONTAINERS_STORAGE_CONF: join(path, "storage.conf"),
    XDG_RUNTIME_DIR: path,
  };
  const podman = (...args) =>
    execFileSync("podman", args, { env: { PATH: process.env.PATH, HOME: path, ...env }, stdio: "pipe" })
      .toString()
      .trim();
  const settings = ["--change", "ENV PATH=/usr/local/bin:/usr/bin", "--change", "ENV FROM_IMAGE=yes"];
  podman("import", ...settings, testTool("container-image", "image.tar"), TEST_IMAGE);
  return { env, podman, [Symbol.asyncDispose]: () => removeTree(path) };
}
