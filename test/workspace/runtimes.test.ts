// needs: sandbox, python, containers

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { chmodSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { runOffline } from "../../src/workspace/offline.js";
import { temporaryFolder, writeFiles } from "../support/folders.js";
import { testMachine } from "../support/machine.js";
import { TEST_IMAGE, testPodman } from "../support/podman.js";
import { testRepository } from "../support/repository.js";

const DOWNLOADS_ON = { MERGERATE_DOWNLOADS: "" };
const X64 = process.arch === "x64";
const TRIPLE = `${X64 ? "x86_64" : "aarch64"}-unknown-linux-gnu`;

/** A stand-in for a language's program, which only says its version. */
function writeProgram(path, says) {
  writeFiles(dirname(path), { [path.split("/").at(-1)]: `#!/bin/sh\necho '${says}'\n` });
  chmodSync(path, 0o755);
}

async function archiveOf(program, says) {
  await using folder = temporaryFolder();
  writeProgram(join(folder.path, program), says);
  const bytes = execFileSync("tar", ["-czf", "-", "-C", folder.path, program.split("/")[0]]);
  return { bytes, sum: createHash("sha256").update(bytes).digest("hex") };
}

async function mirror(files) {
  const asked = [];
  const server = createServer(({ url }, response) => {
    asked.push(url);
    const body = files[decodeURIComponent(url.slice(1))];
    response.writeHead(body ? 200 : 404).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${server.address().port}`;
  return { url, asked, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** What `command` prints where a commit asks for these versions. */
async function under(machine, toolchain, versions, command, install = []) {
  const set = { toolchain, key: command, tools: [], files: {}, install, folders: [], env: {}, path: [] };
  const asked = versions.map((version, at) => ({ version, source: at === 0 ? ".pin" : "manifest" }));
  const environment = await machine.environments.ensure(
    { dependencies: [{ ...set, versions: asked }] },
    machine,
  );
  const { env, path } = environment;
  const run = { argv: ["sh", "-c", command], cwd: "/", env, path, timeoutSeconds: 60 };
  return (await runOffline(environment, run, machine)).stdout.trim();
}

const warnings = (machine) =>
  machine.events.filter(({ level }) => level === "warning").map(({ message }) => message);

const nodeFiles = ({ bytes, sum }) => ({
  "index.json": JSON.stringify([{ version: "v91.0.0" }, { version: "v90.2.0" }, { version: "v90.1.0" }]),
  "v90.2.0/SHASUMS256.txt": `${sum}  node-v90.2.0-linux-${process.arch}.tar.gz\n`,
  [`v90.2.0/node-v90.2.0-linux-${process.arch}.tar.gz`]: bytes,
});
const pythonBuild = `cpython-3.90.2+20300101-${TRIPLE}-install_only.tar.gz`;
const goBuild = `go1.90.2.linux-${X64 ? "amd64" : "arm64"}.tar.gz`;

describe("a version that is not installed is downloaded, once", () => {
  test.each([
    ["javascript", "node", "90", "top/bin/node", "v90.2.0", nodeFiles],
    [
      "python",
      "python",
      "3.90.1",
      "python/bin/python3",
      "Python 3.90.2",
      ({ bytes, sum }) => ({
        "latest/download/SHA256SUMS": `${sum}  ${pythonBuild}\n`,
        [`download/20300101/${pythonBuild}`]: bytes,
      }),
    ],
    [
      "go",
      "go",
      ">=1.90",
      "go/bin/go",
      "go version go1.90.2",
      ({ bytes, sum }) => ({
        "?mode=json&include=all": JSON.stringify([
          { version: "go1.90.2", files: [{ filename: goBuild, sha256: sum }] },
        ]),
        [goBuild]: bytes,
      }),
    ],
    [
      "rust",
      "rust",
      "1.900",
      "top/rustc/bin/rustc",
      "rustc 1.900.1",
      ({ bytes, sum }) => ({
        "dist/channel-rust-1.900.toml": `[pkg.rust]\nversion = "1.900.1 (abc)"\n[pkg.rust.target.${TRIPLE}]\nurl = "https://static.rust-lang.org/dist/rust.tar.gz"\nhash = "${sum}"\n`,
        "dist/rust.tar.gz": bytes,
      }),
    ],
    [
      "jvm",
      "java",
      "90",
      "jdk/bin/javac",
      "javac 90.0.2",
      ({ bytes, sum }) => ({
        [`v3/assets/latest/90/hotspot?image_type=jdk&os=linux&architecture=${X64 ? "x64" : "aarch64"}`]:
          JSON.stringify([
            {
              version: { major: 90, minor: 0, security: 2 },
              binary: { package: { link: "jdk.tar.gz", checksum: sum } },
            },
          ]),
        "jdk.tar.gz": bytes,
      }),
    ],
  ])("%s", async (toolchain, name, version, program, says, filesOf) => {
    await using repo = testRepository();
    using site = await mirror(filesOf(await archiveOf(program, says)));
    for (const isFirst of [true, false]) {
      await using machine = await testMachine(repo, { mirrors: { [name]: site.url } }, DOWNLOADS_ON);
      expect(await under(machine, toolchain, [version], program.split("/").at(-1))).toBe(says);
      expect(site.asked.splice(0).length > 0).toBe(isFirst);
    }
  });
});

test("an image that has another version is given the download", async () => {
  await using engine = testPodman();
  await using repo = testRepository();
  using site = await mirror(nodeFiles(await archiveOf("top/bin/node", "v90.2.0")));
  const settings = { sandbox: "podman", image: TEST_IMAGE, mirrors: { node: site.url } };
  await using machine = await testMachine(repo, settings, { ...engine.env, ...DOWNLOADS_ON });
  expect(await under(machine, "javascript", ["90"], "node")).toBe("v90.2.0");
});

test("a version is found under its manager, whose global packages stay hidden", async () => {
  await using repo = testRepository();
  const places = {
    80: ".nvm/versions/node/v80.0.0",
    81: ".local/share/mise/installs/node/81.0.0",
    82: ".asdf/installs/nodejs/82.0.0",
    83: ".local/share/fnm/node-versions/v83.0.0/installation",
    84: ".volta/tools/image/node/84.0.0",
  };
  for (const [major, place] of Object.entries(places)) {
    writeProgram(join(repo.home, place, "bin/node"), `v${major}.0.0`);
    writeFiles(join(repo.home, place), { "lib/node_modules/project/index.js": "the fix" });
  }
  await using machine = await testMachine(repo);
  for (const [major, place] of Object.entries(places)) {
    const command = `node; cat '${join(repo.home, place)}/lib/node_modules/project/index.js'`;
    expect(await under(machine, "javascript", [major], command)).toBe(`v${major}.0.0`);
  }
  expect(warnings(machine)).toEqual([]);
});

test("a download with the wrong checksum gives way to the nearest version that the project allows", async () => {
  await using repo = testRepository();
  for (const major of [89, 93])
    writeProgram(join(repo.home, `.nvm/versions/node/v${major}/bin/node`), `v${major}.0.0`);
  using site = await mirror(
    nodeFiles({ ...(await archiveOf("top/bin/node", "v90.2.0")), sum: "0".repeat(64) }),
  );
  await using machine = await testMachine(repo, { mirrors: { node: site.url } }, DOWNLOADS_ON);
  expect(await under(machine, "javascript", ["90", ">=90"], "node")).toBe("v93.0.0");
  expect(warnings(machine)).toEqual([
    expect.stringMatching(
      /^\.pin asks for Node 90, .*published checksum\. Using Node 93\.0\.0, the nearest that the project allows\. `nvm install 90`/,
    ),
  ]);
});

test("an install that shows a dependency to need a later version is made again under one", async () => {
  await using repo = testRepository();
  writeProgram(join(repo.home, ".pyenv/versions/3.90.0/bin/python3"), "Python 3.90.0");
  await using machine = await testMachine(repo);
  const command =
    "python3 --version | grep 3.90 || { echo 'does not satisfy Python>=3.90 and django'; false; }";
  expect(await under(machine, "python", [], "python3", [{ command, cwd: "." }])).toBe("Python 3.90.0");
  expect(warnings(machine)).toEqual([expect.stringContaining("so Python 3.90.0 is used")]);
});
