import { cpSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { Store } from "../../src/store/store.js";
import { mergerateJson } from "./cli.js";
import { temporaryFolder, writeFiles } from "./folders.js";
import { modelServer } from "./model-server.js";
import { testRepository } from "./repository.js";

/** Solves every task of `numbersRepository`. */
export const SOLVE = "sed -i 's/wrong/right/' numbers.js";

/** Runs what its model says, and asks again when that exits with 75. */
const AGENT = `node -e '
const { spawnSync } = require("child_process");
const messages = [{ role: "user", content: require("fs").readFileSync(0, "utf8") }];
const body = JSON.stringify({ model: process.argv[1], messages, stream: true });
(async () => {
  for (let status = 75; status === 75; ) {
    const reply = await fetch(process.env.OPENAI_BASE_URL + "/chat/completions", { method: "POST", body });
    const events = (await reply.text()).match(/{.*}/g).map((event) => JSON.parse(event));
    const script = events.map(({ choices }) => choices[0]?.delta.content ?? "").join("");
    status = spawnSync("sh", ["-c", script], { stdio: "inherit" }).status;
  }
})()'`;

const byName = (value) => Object.fromEntries(["a", "b"].map((name) => [name, value(name)]));

/** Two agents, `a` and `b`, for `dollarModels` to serve. */
export const DOLLAR_SETTINGS = {
  agents: byName((model) => ({ command: `${AGENT} ${model}`, model, provider: "openai" })),
  prices: byName(() => ({ input: 1, output: 0 })),
};

/** A history of `count` fixes, with two agents, `a` and `b`, whose every model call costs a dollar. */
export function numbersRepository(count) {
  const repo = testRepository();
  const state = (fixes) => ({
    "numbers.js": Array.from(
      { length: count },
      (_, n) => `exports.n${n} = "${n < fixes ? "right" : "wrong"}";\n`,
    ).join(""),
    "numbers.test.js": [
      'const { test } = require("node:test");\nconst { equal } = require("node:assert");\ntest("loads", () => {});\n',
      ...Array.from(
        { length: fixes },
        (_, n) => `test("n${n}", () => equal(require("./numbers").n${n}, "right"));\n`,
      ),
    ].join(""),
  });
  repo.commit("Start", { "package.json": '{"scripts": {"test": "node --test"}}', ...state(0) });
  for (let n = 0; n < count; n++) repo.commit(`Mend n${n}`, state(n + 1));
  writeFiles(repo.path, { "mergerate.yaml": JSON.stringify(DOLLAR_SETTINGS) });
  return repo;
}

export async function minedRepository(count) {
  const repo = numbersRepository(count);
  const { tasks } = await mergerateJson(repo, ["mine"]);
  return { ...repo, tasks: tasks.map(({ id }) => id) };
}

/** The repository and its store in a new place, with a HOME of its own. */
export function copyOf(repo) {
  const folder = temporaryFolder();
  const [path, home] = [join(folder.path, "repo"), join(folder.path, "home")];
  cpSync(repo.path, path, { recursive: true });
  mkdirSync(home);
  const git = (...args) => repo.git("-C", path, ...args);
  return { path, home, git, tasks: repo.tasks, [Symbol.asyncDispose]: folder[Symbol.asyncDispose] };
}

/** Serves the agents' models. `script(request)` gives the shell command that the agent runs, or a failure as `modelServer` takes it. */
export function dollarModels(script = (_request): unknown => SOLVE) {
  return modelServer(async (request) => {
    const turn = await script(request);
    const usage = { input: 1_000_000, cacheRead: 0, cacheWrite: 0 };
    return typeof turn === "string" ? { text: turn, usage } : turn;
  });
}

export function inStore(repo, use) {
  using store = Store.open(join(repo.path, ".mergerate"));
  return use(store);
}
