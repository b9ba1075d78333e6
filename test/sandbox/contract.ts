import { spawn, spawnSync } from "node:child_process";
import { randomBytes, randomInt } from "node:crypto";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packagePath } from "../../src/files/package-root.js";
import { proveIsolation } from "../../src/sandbox/proof/prove-isolation.js";
import { PLANTED_KEY, runIn, testSandbox } from "../support/sandbox.js";

const PATIENCE = { timeout: 120_000 };
const node = (script, ...args) => ["node", "-e", script, ...args];

/** A `sleep` that no other process of the machine runs, and that ends by itself should a test fail. */
function markedSleep() {
  const command = `sleep 240.${randomInt(1e6, 1e7)}`;
  const count = () => Number(spawnSync("pgrep", ["-fxc", command]).stdout);
  const detached = `node -e 'require("child_process").spawn("sh", ["-c", "exec ${command}"], { detached: true, stdio: "inherit" }).unref()'`;
  return { command, detached, count };
}

async function listening(address, handle) {
  const server = createServer(handle).listen(address);
  await once(server, "listening");
  return { port: server.address().port, [Symbol.dispose]: () => server.close().closeAllConnections() };
}

/** What every back end must do. `options` returns what `testSandbox` takes. */
export function sandboxContract(options) {
  let rig: Awaited<ReturnType<typeof testSandbox>>;
  beforeAll(async () => {
    const { env, settings } = await options();
    rig = await testSandbox({ settings, env: { ...env, NO_PROXY: "registry.invalid" } });
  });
  afterAll(() => rig?.[Symbol.asyncDispose]());

  test("the proof of isolation holds", async () => {
    const checks = await proveIsolation(rig.sandbox, rig.needs);
    expect(checks.filter(({ outcome }) => outcome === "broken")).toEqual([]);
    expect(checks).toContainEqual({ claim: `${rig.home} cannot be seen`, outcome: "holds" });
  });

  test("arguments, input, both outputs and the exit code pass unchanged", async () => {
    await using box = await rig.open();
    const stdin = randomBytes(3_000_000);
    const script = 'cat /dev/stdin; printf %s "$1" > /dev/stderr; exit 7';
    const run = await runIn(box, ["sh", "-c", script, "sh", "é $HOME 'x'\n"], { stdin });
    expect(run).toMatchObject({ code: 7, stderr: "é $HOME 'x'\n" });
    expect(run.bytes.equals(stdin)).toBe(true);
  });

  test("a request on standard input can name our programs, and is otherwise left alone", async () => {
    await using box = await rig.open({
      mounts: [{ source: await rig.folder(), target: "/workspace", mode: "write" }],
    });
    const stdin = "test -r /mergerate/programs/keeper.mjs && echo /workspace";
    expect((await runIn(box, ["sh"], { stdin })).stdout).toBe("/workspace\n");
  });

  test("a missing program or folder is the command's failure", async () => {
    await using box = await rig.open();
    expect((await runIn(box, ["no-such-program"])).code).toBe(127);
    expect((await runIn(box, "true", { cwd: "/no/such/folder" })).code).toBeGreaterThan(0);
  });

  test("a fault of ours rejects", async () => {
    const source = await rig.folder();
    const mounts = [{ source: join(source, "absent"), target: "/workspace", mode: "write" }];
    await expect(rig.open({ mounts })).rejects.toThrow(/absent/);
    await expect(rig.open({ tools: ["no-such-tool"] })).rejects.toThrow(/"no-such-tool" is needed/);
  });

  test("variables are the box's own and the command's, and none of the host's", async () => {
    const source = await rig.folder();
    await using box = await rig.open({ mounts: [{ source, target: "/workspace", mode: "write" }] });
    const run = await runIn(box, node("console.log(JSON.stringify(process.env))"), {
      env: { GIVEN: "a b" },
      path: ["/workspace/bin"],
    });
    const env = JSON.parse(box.asInside(run.stdout));
    expect(env).toMatchObject({ GIVEN: "a b", TZ: "UTC", PYTHONHASHSEED: "0", HOME: "/home/sandbox" });
    expect(env.PATH).toMatch(/^\/workspace\/bin:/);
    expect(Object.keys(env).filter((name) => /^(CI|NO_COLOR)$|proxy|cert/i.test(name))).toEqual([]);
    expect(run.stdout).not.toContain(PLANTED_KEY);
  });

  test("commands share HOME and TMPDIR, and boxes do not", async () => {
    await using box = await rig.open();
    await using other = await rig.open();
    await runIn(box, 'echo 1 > "$HOME/a"; echo 2 > "$TMPDIR/b"');
    const read = 'cat "$HOME/a" "$TMPDIR/b"';
    expect((await runIn(box, read)).stdout).toBe("1\n2\n");
    expect((await runIn(other, read)).stdout).toBe("");
  });

  test("each mode of mount keeps its promise, and git works in the tree", async () => {
    const [tree, shared, fixed] = await Promise.all([
      rig.folder({ "src/a": "a" }),
      rig.folder({ "kept/file": "kept", gone: "gone" }),
      rig.folder({ file: "fixed" }),
    ]);
    {
      await using box = await rig.open({
        mounts: [
          { source: tree, target: "/workspace", mode: "write" },
          { source: shared, target: "/workspace/packages/x/node_modules", mode: "overlay" },
          { source: fixed, target: "/mergerate/tests", mode: "read" },
        ],
      });
      const change = `git init -q && git add src && git mv src lib && mkdir -p .git/hooks && touch .gitmodules .git/hooks/x &&
        cd packages/x/node_modules && rm gone && echo + >> kept/file && ! echo > /mergerate/tests/file`;
      expect(await runIn(box, change, { cwd: "/workspace" })).toMatchObject({ code: 0 });
      const look = await runIn(box, "ls; cat kept/file /mergerate/tests/file", {
        cwd: "/workspace/packages/x/node_modules",
      });
      expect(look.stdout).toBe("kept\nkept+\nfixed");
    }
    expect(readFileSync(join(tree, "lib/a"), "utf8")).toBe("a");
    expect(readdirSync(join(tree, "packages/x/node_modules"))).toEqual([]);
    expect(readdirSync(shared)).toEqual(["gone", "kept"]);
    expect(readFileSync(join(shared, "kept/file"), "utf8")).toBe("kept");
  });

  test("a link planted on the way to a mount point fails the next command, and is not followed", async () => {
    const [tree, shared, elsewhere] = await Promise.all([
      rig.folder(),
      rig.folder(),
      rig.folder({ "node_modules/a": "" }),
    ]);
    {
      await using box = await rig.open({
        mounts: [
          { source: tree, target: "/workspace", mode: "write" },
          { source: shared, target: "/workspace/app/node_modules", mode: "overlay" },
        ],
      });
      const plant = ["sh", "-c", 'mv app old && ln -s "$0" app', elsewhere];
      expect((await runIn(box, plant, { cwd: "/workspace" })).code).toBe(0);
      expect(await runIn(box, "echo ran")).toMatchObject({ code: 126, stdout: "" });
    }
    expect(existsSync(join(elsewhere, "node_modules/a"))).toBe(true);
  });

  test("localhost works, and the host's loopback is reached only on the host's network", async () => {
    using host = await listening({ host: "127.0.0.1", port: 0 }, (_, response) => response.end("host"));
    const script = `const get = (url) => fetch(url).then((r) => r.text(), () => "refused");
      const server = require("http").createServer((_, r) => r.end("own")).listen(0, "localhost", async () => {
        console.log(await get("http://localhost:" + server.address().port), await get("http://127.0.0.1:${host.port}"), process.env.NO_PROXY);
        process.exit();
      })`;
    await using offline = await rig.open();
    await using online = await rig.open({ network: { mode: "host" } });
    const reached = rig.sandbox.privateLoopback ? "refused" : "host";
    expect((await runIn(offline, node(script))).stdout).toBe(`own ${reached} undefined\n`);
    expect((await runIn(online, node(script))).stdout).toBe("own host registry.invalid\n");
  });

  test("the gateway carries large requests at once, and streams its answers", async () => {
    const folder = mkdtempSync("/tmp/mr-");
    using _folder = { [Symbol.dispose]: () => rmSync(folder, { recursive: true }) };
    const socket = join(folder, "gateway");
    const held = [];
    using _gateway = await listening(socket, (request, response) => {
      if (request.url === "/stream") {
        held.push(response);
        response.write("first");
      } else if (request.url === "/cut") request.socket.destroy();
      else request.pipe(response);
      if (request.url === "/release") held[0].end("second");
    });
    await using box = await rig.open({ network: { mode: "gateway", socket } });
    const script = `(async (url) => {
      const body = "x".repeat(1e6);
      const echoes = await Promise.all([1, 2, 3, 4].map((n) => fetch(url, { method: "POST", body: n + body }).then((r) => r.text())));
      const reader = (await fetch(url + "/stream")).body.pipeThrough(new TextDecoderStream()).getReader();
      const first = await reader.read();
      await fetch(url + "/release");
      const cut = await fetch(url + "/cut").catch(() => "cut");
      console.log(echoes.every((text, n) => text === n + 1 + body), first.value, (await reader.read()).value, cut);
    })(process.argv[1])`;
    expect((await runIn(box, node(script, box.gatewayUrl))).stdout).toBe("true first second cut\n");
  });

  test("no process outlives its command", async () => {
    const sleep = markedSleep();
    await using box = await rig.open();
    expect(await runIn(box, `${sleep.command} & ${sleep.detached}; echo done`)).toMatchObject({
      code: 0,
      stdout: "done\n",
    });
    await expect.poll(sleep.count, PATIENCE).toBe(0);
  });

  test("a signal ends everything, and rejects with its reason", async () => {
    const sleep = markedSleep();
    await using box = await rig.open();
    const controller = new AbortController();
    const run = runIn(box, `${sleep.detached}; ${sleep.command}`, { signal: controller.signal });
    await expect.poll(sleep.count, PATIENCE).toBe(2);
    controller.abort(new Error("enough"));
    await expect(run).rejects.toThrow("enough");
    await expect.poll(sleep.count, PATIENCE).toBe(0);
  });

  test("nothing outlives a kill -9 of our own process", async () => {
    const sleep = markedSleep();
    const args = [
      packagePath("test/sandbox/holder.ts"),
      JSON.stringify(rig.needs.config),
      `${sleep.detached}; ${sleep.command}`,
    ];
    const holder = spawn(process.execPath, ["--import", "tsx", ...args], {
      env: rig.needs.env,
      stdio: "inherit",
    });
    using _holder = { [Symbol.dispose]: () => holder.kill("SIGKILL") };
    await expect.poll(sleep.count, PATIENCE).toBe(2);
    holder.kill("SIGKILL");
    await expect.poll(sleep.count, PATIENCE).toBe(0);
  });

  // Each stand-in goes a little past its limit, waits to be noticed, and would then end by itself.
  test.each([
    [
      "memory",
      { memoryMb: 150 },
      node("const held = Buffer.alloc(160 * 2 ** 20, 1); setTimeout(() => held, 120_000)"),
    ],
    ["disk", { diskMb: 2 }, 'head -c 3000000 /dev/urandom > "$HOME/big"; sleep 120'],
    ["output", { outputMb: 1 }, "head -c 1100000 /dev/zero; sleep 120"],
    ["processes", { processes: 12 }, "for n in 1 2 3 4 5 6 7 8 9 10 11 12 13; do sleep 120 & done; wait"],
  ])("a command is stopped at the %s limit", async (stoppedAt, limits, command) => {
    await using box = await rig.open({ limits });
    const run = await runIn(box, command);
    expect(run).toMatchObject({ code: null, stoppedAt });
    expect(run.bytes.length).toBeLessThanOrEqual(2 ** 20);
  });

  test("a box cannot change the host's device nodes, even when root starts it", async () => {
    await using box = await rig.open({});
    const before = statSync("/dev/full").ctimeMs;
    // The mode is the one that it has, so a failure here does no harm.
    const { stdout } = await runIn(
      box,
      "chmod 666 /dev/full; echo gone > /dev/null; head -c 3 /dev/zero | wc -c",
    );
    expect([stdout.trim(), statSync("/dev/full").ctimeMs]).toEqual(["3", before]);
  });

  test("a command is stopped at its time, however early, and the box stays usable", async () => {
    const source = await rig.folder({ large: "x".repeat(3_000_000) });
    await using box = await rig.open({
      mounts: [{ source, target: "/workspace", mode: "write" }],
      limits: { diskMb: 2 },
    });
    for (const timeoutSeconds of [0.001, 1]) {
      expect(await runIn(box, "sleep 120", { timeoutSeconds })).toMatchObject({
        code: null,
        stoppedAt: "time",
      });
    }
    // What was there beforehand does not count against the disk limit.
    expect((await runIn(box, "sleep 1.6")).code).toBe(0);
  });
}
