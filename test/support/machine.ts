// needs: sandbox

import { Config } from "../../src/config/schema.js";
import { Repository } from "../../src/git/repository.js";
import { takeBaseline } from "../../src/mining/validation/baseline.js";
import { openMachine } from "../../src/project/machine.js";
import { cleanEnvironment } from "./cli.js";
import { inStore } from "./mined.js";

/** The real sandbox and cache for a `testRepository`, with the events that it emitted. */
export async function testMachine(repo, settings = {}, env = {}) {
  const events = [];
  const machine = await openMachine({
    repository: await Repository.open(repo.path),
    config: Config.parse(settings),
    env: cleanEnvironment(repo.home, env),
    emit: (event) => events.push(event),
    signal: undefined,
  });
  return Object.assign(machine, { events });
}

/** The repository's first task, as its first run would leave it. */
export async function baselinedTask(repo, machine) {
  const [task] = inStore(repo, (store) => store.tasks.all());
  const answer = await takeBaseline({ task, settings: task.minedWith }, machine);
  if (answer.fault) throw new Error(answer.fault);
  return answer.task;
}

/** Runs a shell script in a workspace, as an agent would. */
export async function actIn(workspace, machine, script) {
  const { image, tools, mounts, env, path } = workspace;
  await using box = await machine.sandbox.open({
    image,
    tools,
    mounts,
    network: { mode: "none" },
    limits: machine.limits,
  });
  let output = "";
  const onOutput = (chunk) => {
    output += chunk;
  };
  const { code } = await box.run({
    argv: ["sh", "-ec", script],
    cwd: "/workspace",
    env,
    path,
    timeoutSeconds: 500,
    onOutput,
  });
  return { code, output };
}
