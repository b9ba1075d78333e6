import type { InstalledAgent } from "../agents/catalog.js";
import type { Check } from "../sandbox/proof/prove-isolation.js";
import { paragraph, printable, type Terminal, table } from "./terminal.js";

export interface DoctorResult {
  /** A sandbox starts, and none of its checks is broken. */
  ok: boolean;
  /** Null when none starts; `problem` then says why, and what to do. */
  sandbox: { name: string; identity: string; privateLoopback: boolean; checks: Check[] } | null;
  problem: { message: string; next: string } | null;
  /** Null outside a repository. */
  repository: string | null;
  agents: InstalledAgent[];
  /** A key's value is never reported. */
  providers: { name: string; cloud: string | null; keyVariable: string | null; hasKey: boolean }[];
}

export function doctorText(result: DoctorResult, terminal: Terminal): string {
  const agents = table(
    [{ title: "Agent" }, { title: "Program" }, { title: "Key" }],
    result.agents.map(({ name, program, keyVariable, hasKey }) =>
      [name, program ?? "built in", hasKey ? "set" : `needs ${keyVariable}`].map(printable),
    ),
    terminal,
  );
  const providers = table(
    [{ title: "Provider" }, { title: "Variable" }, { title: "Key" }],
    result.providers.map(({ name, cloud, keyVariable, hasKey }) => {
      const set = hasKey ? "set" : "not set";
      const state = cloud && !keyVariable ? "your sign-in" : set;
      return [
        cloud && cloud !== name ? `${name} on ${cloud}` : name,
        keyVariable ?? "none needed",
        state,
      ].map(printable);
    }),
    terminal,
  );
  return [
    sandboxText(result, terminal),
    result.agents.length > 0 ? agents : "No agent is installed.",
    providers,
    paragraph(nextStep(result), terminal),
  ].join("\n\n");
}

function sandboxText({ sandbox, problem }: DoctorResult, { colors }: Terminal): string {
  if (!sandbox) return printable(`${problem?.message}\n\n${problem?.next}`);
  const marks = {
    holds: colors.green("ok      "),
    broken: colors.red("FAILED  "),
    unproven: colors.yellow("unproven"),
  };
  const lines = sandbox.checks.map(
    ({ claim, outcome, detail }) =>
      `  ${marks[outcome]} ${printable(detail ? `${claim}: ${detail}` : claim)}`,
  );
  return [`Sandbox: ${colors.bold(sandbox.name)}`, ...lines].join("\n");
}

function nextStep({ ok, sandbox, repository, agents }: DoctorResult): string {
  if (!sandbox) return "Until there is a sandbox, only the commands that read results work, such as `audit`.";
  if (!ok)
    return "Nothing will run in this sandbox. Set `sandbox` to another back end; docs/sandboxes.md lists them.";
  if (!agents.some(({ hasKey }) => hasKey)) {
    return "The sandbox is ready. Agents need an API key, and a subscription login will not do. `mergerate demo` and `mergerate mine` need none.";
  }
  return repository
    ? "Ready. Run `mergerate` to compare agents."
    : "Ready. Run `mergerate` in a git repository to compare agents.";
}
