import { agentHost } from "../../src/agents/host.js";
import { resolveAgent } from "../../src/agents/resolve.js";
import { Config } from "../../src/config/schema.js";
import { readTranscript } from "../../src/domain/transcript.js";
import { Repository } from "../../src/git/repository.js";
import { openMachine } from "../../src/project/machine.js";
import { runTrial } from "../../src/trials/run-trial.js";
import { cleanEnvironment } from "./cli.js";
import { testTool } from "./folders.js";
import { testRepository } from "./repository.js";

/** The pinned agent programs, ahead of any that the machine has. */
export const AGENTS_PATH = `${testTool("agents")}:${process.env.PATH}`;

/** The names that harnesses give to their tools for the web. */
export const WEB_TOOL = /web_*(search|fetch|run)|google_?search/i;

export const FIX = "sed -i 's/a - b/a + b/' sum.js";

/** A repository with one task, and the real sandbox. `files` join its base, `dependencies` its recipe, and `env` its user's variables. */
export async function trialBench({ files = {}, env: extra = {}, dependencies = [] } = {}) {
  const repo = testRepository();
  const base = repo.commit("Add sum", { "sum.js": "module.exports = (a, b) => a - b;\n", ...files });
  const commit = repo.commit("Mend sum", { "sum.js": "module.exports = (a, b) => a + b;\n" });
  const task = {
    id: "sum",
    base,
    commit,
    date: "2026-01-01T00:00:00Z",
    title: "Mend sum",
    request: "Mend sum",
    gradedBy: "review",
    fixFiles: ["sum.js"],
    testFiles: [],
    fixLines: 2,
    validatedOn: "",
    failToPass: [],
    passToPass: [],
    flaky: [],
    recipe: { dependencies, build: [], suites: [], testPaths: [], timeoutSeconds: 60 },
  };
  const events = [];
  const project = {
    repository: await Repository.open(repo.path),
    config: Config.parse({}),
    env: cleanEnvironment(repo.home, {
      PATH: AGENTS_PATH,
      ...(typeof extra === "function" ? extra(repo.home) : extra),
    }),
    emit: (event) => events.push(event),
    signal: undefined,
  };
  const machine = await openMachine(project);

  /** Ports under other settings and variables, such as those of a model server. */
  function ports({ env = {}, ...settings } = {}) {
    const agents = agentHost({ ...project, config: Config.parse(settings), env: { ...project.env, ...env } });
    return { ...machine, agents };
  }

  /** Runs an agent, or the agent of a name, and decodes its patch and transcript. */
  async function run(agent, given = ports(), text = task.request) {
    const spec = {
      task,
      attempt: 1,
      request: { variant: "original", text },
      caps: given.agents.config.caps,
      agent: typeof agent === "string" ? await resolveAgent(agent, given) : agent,
      provenance: { run: "test", purpose: "grid", seed: 1, position: 0 },
    };
    const result = await runTrial(spec, given);
    return { ...result, ...readTranscript(result.transcript), diff: atob(result.patch ?? "") };
  }

  return {
    repo,
    task,
    events,
    ports,
    run,
    async [Symbol.asyncDispose]() {
      await machine[Symbol.asyncDispose]();
      await repo[Symbol.asyncDispose]();
    },
  };
}
