import { stringify } from "smol-toml";

export const HARBOR = {
  instruction: "instruction.md",
  settings: "task.toml",
  environment: "environment",
  solution: "solution",
  tests: "tests",
  /** Inside the container, where the test script leaves its reward. */
  verdict: "/logs/verifier",
} as const;

/** Beside the solution, the task as a SWE-bench instance, from which it can be imported again. */
export const INSTANCE_FILE = "instance.json";

export interface HarborSettings {
  organisation: string;
  name: string;
  metadata: object;
  workdir: string;
  /** The only hosts that the agent may reach, since the fix may be public. */
  hosts: string[];
  seconds: { agent: number; tests: number; install: number };
}

export function taskToml({ organisation, name, metadata, workdir, hosts, seconds }: HarborSettings): string {
  return stringify({
    schema_version: "1.4",
    task: { name: `${organisation}/${name}` },
    metadata,
    agent: { timeout_sec: seconds.agent, network_mode: "allowlist", allowed_hosts: hosts },
    verifier: { timeout_sec: seconds.tests, network_mode: "no-network" },
    environment: { build_timeout_sec: seconds.install, workdir },
  });
}
