import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { InputError } from "../../src/domain/errors.js";
import { Scratch } from "../../src/files/scratch.js";
import { Repository } from "../../src/git/repository.js";
import { connect } from "../../src/queue/connection.js";
import { deliver } from "../../src/queue/delivery.js";
import { Dispatcher } from "../../src/queue/dispatcher.js";
import { downloadFile, uploadFile } from "../../src/queue/files.js";
import { serve } from "../../src/queue/serve.js";
import { Cleanup } from "../../src/running/cleanup.js";
import { Mirrors } from "../../src/trials/remote/mirrors.js";
import { SharedSources } from "../../src/trials/remote/shared-sources.js";
import { mergerate } from "../support/cli.js";
import { temporaryFolder } from "../support/folders.js";
import { redisServer } from "../support/redis.js";
import { testRepository } from "../support/repository.js";
import { until } from "../support/until.js";

const quiet = () => {};
const job = (payload, more) => ({ payload: async () => payload, signal: undefined, ...more });

async function testQueue(settings) {
  const stack = new Cleanup();
  const server = stack.use(await redisServer(settings));
  const connection = async () => stack.use(await connect(server.url, {}, quiet));
  async function worker(handle) {
    const stop = new AbortController();
    const serving = serve(1, { redis: await connection(), worker: "w", signal: stop.signal, handle });
    return stack.use({ [Symbol.asyncDispose]: () => Promise.all([stop.abort(), serving]) });
  }
  const coordinator = async () => stack.use(await Dispatcher.open(await connection(), "c", quiet));
  return {
    server,
    connection,
    worker,
    coordinator,
    [Symbol.asyncDispose]: () => stack[Symbol.asyncDispose](),
  };
}

test("an answer comes back, and so does a failure with its next step", async () => {
  await using queue = await testQueue();
  await queue.worker(async ({ payload }) => {
    if (payload === 0) throw new InputError("No key.", "Set one.");
    return payload * 2;
  });
  const dispatcher = await queue.coordinator();
  expect(await dispatcher.dispatch(job(21))).toBe(42);
  await expect(dispatcher.dispatch(job(0))).rejects.toMatchObject({
    name: "InputError",
    message: "On worker w: No key.",
    next: "Set one.",
  });
});

test("a job that is delivered again, while it runs or after it was stored, is done once", async () => {
  await using queue = await testQueue();
  let calls = 0;
  let finish = quiet;
  const handle = () => {
    calls++;
    return new Promise((resolve) => {
      finish = resolve;
    });
  };
  await queue.worker(handle);
  const dispatcher = await queue.coordinator();
  const ports = {
    redis: await queue.connection(),
    worker: "other",
    signal: new AbortController().signal,
    handle,
  };
  const again = () => deliver("c-t", { coordinator: "c", payload: null }, ports);

  const answer = dispatcher.dispatch(job(null, { name: "t" }));
  await until(() => calls === 1);
  const second = again();
  finish("first");
  expect(await answer).toBe("first");
  dispatcher.release("t");
  await second;
  await again();
  expect(calls).toBe(1);
});

test("of two deliveries in the same instant, one does the job", async () => {
  await using queue = await testQueue();
  await queue.coordinator();
  let calls = 0;
  const ports = {
    redis: await queue.connection(),
    worker: "w",
    signal: new AbortController().signal,
    handle: async () => ++calls,
  };
  await Promise.all([1, 2].map(() => deliver("c-t", { coordinator: "c", payload: null }, ports)));
  expect(calls).toBe(1);
});

test("a stopped worker gives its job back, and a job that is called off ends on its worker", async () => {
  await using queue = await testQueue();
  const signals = [];
  const hang = async ({ signal }) => {
    signals.push(signal);
    await once(signal, "abort");
    throw signal.reason;
  };
  const first = await queue.worker(hang);
  const stop = new AbortController();
  const answer = (await queue.coordinator()).dispatch(job(null, { name: "t", signal: stop.signal }));
  await until(() => signals.length === 1);
  await first[Symbol.asyncDispose]();
  await queue.worker(hang);
  await until(() => signals.length === 2);
  stop.abort(new Error("interrupted"));
  await expect(answer).rejects.toThrow("interrupted");
  expect(await until(() => signals[1].aborted)).toBe(true);
});

test("a job outlives a Redis that comes back empty", async () => {
  await using queue = await testQueue(() => []);
  const answer = (await queue.coordinator()).dispatch(job("kept"));
  const redis = await queue.connection();
  await until(async () => (await redis.keys("*:wait")).length > 0);
  await queue.server.kill();
  await queue.server.start();
  await queue.worker(async ({ payload }) => payload);
  expect(await answer).toBe("kept");
});

test("a file of several parts arrives whole", async () => {
  await using queue = await testQueue();
  await using folder = temporaryFolder();
  const [from, to] = [join(folder.path, "from"), join(folder.path, "to")];
  const redis = await queue.connection();
  writeFileSync(from, randomBytes(9_000_000));
  expect(await downloadFile(redis, "f", to)).toBe(false);
  await uploadFile(redis, "f", from);
  expect(await downloadFile(redis, "f", to)).toBe(true);
  expect(readFileSync(to).equals(readFileSync(from))).toBe(true);
});

test("a shallow clone's commits reach a worker, in as few bundles as it takes", async () => {
  await using queue = await testQueue();
  await using repo = testRepository();
  const commits = ["one", "two", "three", "four"].map((text) => repo.commit(text, { file: text }));
  const clone = join(repo.home, "clone");
  repo.git("clone", "--quiet", "--depth=3", `file://${repo.path}`, clone);
  const redis = await queue.connection();
  await using scratch = await Scratch.open(join(repo.home, "scratch"));
  await using mirrors = new Mirrors(redis, scratch, async (repository) => ({
    repository,
    [Symbol.asyncDispose]: quiet,
  }));
  {
    await using shared = new SharedSources({
      redis,
      scratch,
      repository: await Repository.open(clone),
      emit: quiet,
    });
    for (const [at, text, bundles] of [
      [2, "three", 1],
      [1, "two", 1],
      [3, "four", 2],
    ]) {
      const sources = await shared.cover([commits[at]]);
      using mirror = await mirrors.borrow(sources);
      expect([
        await (await mirror.machine.repository.snapshot(commits[at])).read("file"),
        sources.bundles.length,
      ]).toEqual([text, bundles]);
    }
  }
  expect(await redis.keys("*:file:*")).toEqual([]);
});

test("a history past the limit is refused, and none of it is sent", async () => {
  await using queue = await testQueue();
  await using repo = testRepository();
  const commit = repo.commit("Add noise", { noise: randomBytes(1_100_000) });
  const redis = await queue.connection();
  await using scratch = await Scratch.open(join(repo.home, "scratch"));
  const repository = await Repository.open(repo.path);
  await using shared = new SharedSources({ redis, scratch, repository, emit: quiet }, 1);
  await expect(shared.cover([commit])).rejects.toThrow("takes 2 MB, and at most 1 MB");
  expect(await redis.keys("*:file:*")).toEqual([]);
});

test("a worker reaches Redis with a password over TLS, and says which of them is missing", async () => {
  await using place = temporaryFolder();
  const [key, certificate] = [join(place.path, "key.pem"), join(place.path, "cert.pem")];
  const request =
    "req -x509 -newkey rsa:2048 -nodes -days 1 -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", certificate], { stdio: "ignore" });
  const password = "p@ss/word%1";
  await using server = await redisServer((port) => [
    ...["--port", 0, "--tls-port", port, "--tls-auth-clients", "no", "--requirepass", password],
    ...["--tls-cert-file", certificate, "--tls-key-file", key],
  ]);
  const start = (env, secret = "") =>
    mergerate(place, ["worker", "--redis", `rediss://${secret}127.0.0.1:${server.port}`], { env });
  const trusting = { NODE_EXTRA_CA_CERTS: certificate };

  expect(await start({})).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining("NODE_EXTRA_CA_CERTS"),
  });
  const refused = await start(trusting, ":guess123@");
  expect(refused).toMatchObject({ exitCode: 2, stderr: expect.stringContaining("MERGERATE_REDIS_PASSWORD") });
  expect(refused.stderr).not.toContain("guess123");

  const worker = start({ ...trusting, MERGERATE_REDIS_PASSWORD: password });
  await once(worker.stderr, "data");
  worker.kill("SIGTERM");
  expect(await worker).toMatchObject({ exitCode: 0, stdout: "Stopped after 0 jobs." });
});

test("an address that is not Redis's, or where nothing listens, is named", async () => {
  await expect(connect("localhost", {}, quiet)).rejects.toThrow('"localhost" is not a Redis address');
  await using server = await redisServer();
  await server.kill();
  await expect(connect(server.url, {}, quiet)).rejects.toThrow(`Cannot use Redis at "${server.url}"`);
});

test("a coordinator that has not heard of a call gives none of its cost back, and a new budget is taken", async () => {
  await using queue = await testQueue();
  const dispatcher = await queue.coordinator();
  await queue.worker(async ({ payload, note, allowance }) => {
    await note("call", null, payload);
    return allowance();
  });
  const leftAfter = (told, spent) => {
    dispatcher.allow(() => told);
    return dispatcher.dispatch(job(spent));
  };
  expect(await leftAfter(5, 2)).toBe(3);
  expect(await leftAfter(5, 1)).toBe(2);
  expect(await leftAfter(1.5, 0)).toBe(1.5);
  expect(await leftAfter(10, 1)).toBe(9);
});
