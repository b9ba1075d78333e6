// needs: sandbox, containers

import { spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import { describe, expect, test } from "vitest";
import { proveIsolation } from "../../src/sandbox/proof/prove-isolation.js";
import { CLI, mergerate, mergerateJson } from "../support/cli.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testRepository } from "../support/repository.js";
import { PLANTED_KEY, testSandbox } from "../support/sandbox.js";

/** A PATH on which these scripts come first. */
function pathWith(folder, scripts) {
  for (const [name, script] of Object.entries(scripts)) {
    writeFiles(folder, { [`bin/${name}`]: `#!/bin/sh\n${script}\n` });
    chmodSync(join(folder, "bin", name), 0o755);
  }
  return `${join(folder, "bin")}:${process.env.PATH}`;
}

describe.runIf(process.platform === "linux")("choosing a sandbox", () => {
  test("doctor proves the rules, and lists agents and keys without a key's value", async () => {
    await using repo = testRepository();
    repo.commit("Start", { "a.js": "" });
    const env = { ANTHROPIC_API_KEY: PLANTED_KEY, PATH: pathWith(repo.home, { claude: "exit 1" }) };
    const result = await mergerateJson(repo, ["doctor"], { env });
    expect(result).toMatchObject({ ok: true, repository: repo.path, sandbox: { name: "bubblewrap" } });
    expect(result.sandbox.checks.map(({ claim }) => claim)).toEqual(
      expect.arrayContaining([
        `${repo.home} cannot be seen`,
        `${repo.path} cannot be seen`,
        "There is no network",
      ]),
    );
    expect(result.agents).toContainEqual(expect.objectContaining({ harness: "claude-code", hasKey: true }));
    expect(result.proofs).toMatchObject([
      { outcome: "unproven", detail: expect.stringContaining("fails in the sandbox") },
      { agent: expect.stringMatching(/^bash:/), outcome: "holds" },
    ]);
    expect(result.providers.filter(({ hasKey }) => hasKey).map(({ name }) => name)).toEqual(["anthropic"]);
    expect(JSON.stringify(result)).not.toContain(PLANTED_KEY);
  });

  test("doctor works outside a repository, as an ordinary user", async (context) => {
    await using place = temporaryFolder();
    chmodSync(place.path, 0o777);
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    context.skip(
      spawnSync(process.execPath, [CLI, "--version"], user).status !== 0,
      "only root can read this checkout",
    );
    const env = { PATH: process.env.PATH, HOME: place.path };
    const { stdout } = await execa(process.execPath, [CLI, "doctor"], {
      ...user,
      cwd: place.path,
      env,
      extendEnv: false,
    });
    expect(stdout).toMatch(/^Sandbox: bubblewrap\n.*ok +Every capability is dropped/s);
  });

  test("where nothing starts, each back end says why and what would help, and nothing runs", async () => {
    await using repo = testRepository();
    repo.commit("Start", { "a.js": "" });
    const refusing = (text) => `echo "${text}" >&2; exit 1`;
    const PATH = pathWith(repo.home, {
      bwrap: refusing("bwrap: setting up uid map: Permission denied"),
      podman: refusing("cannot connect"),
      docker: refusing("no daemon"),
    });
    const [doctor, mine] = [
      await mergerate(repo, ["doctor"], { env: { PATH } }),
      await mergerate(repo, ["mine"], { env: { PATH } }),
    ];
    expect([doctor.exitCode, mine.exitCode]).toEqual([1, 1]);
    for (const text of [doctor.stdout, mine.stderr]) {
      expect(text).toMatch(
        /No sandbox can start.*uid map.*cannot connect.*no daemon.*user namespaces.*Start Docker/s,
      );
    }
  });

  test("the proof notices each thing that a sandbox lets through", async () => {
    await using rig = await testSandbox();
    const leaky = {
      ...rig.sandbox,
      async open(spec) {
        const mounts = [{ source: rig.home, target: rig.home, mode: "write" }];
        const box = await rig.sandbox.open({ ...spec, mounts, network: { mode: "host" } });
        return { ...box, run: (command) => box.run({ ...command, env: { COPY: PLANTED_KEY } }) };
      },
    };
    const checks = await proveIsolation(leaky, rig.needs);
    expect(checks.filter(({ outcome }) => outcome === "holds").map(({ claim }) => claim)).toEqual([
      "Every capability is dropped",
    ]);
    expect(JSON.stringify(checks)).not.toContain(PLANTED_KEY);
  });

  test("a back end that fails the proof is not used", async () => {
    await using place = temporaryFolder();
    const real = spawnSync("sh", ["-c", "command -v bwrap"]).stdout.toString().trim();
    const PATH = pathWith(place.path, {
      bwrap: `first="$1 $2"; shift 2; exec ${real} $first --share-net "$@"`,
    });
    await expect(testSandbox({ env: { PATH } })).rejects.toThrow(
      /does not isolate.*this machine's loopback/s,
    );
  });
});
