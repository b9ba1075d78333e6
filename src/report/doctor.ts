import type { InstalledAgent } from "../agents/catalog.js";
import type { Check } from "../sandbox/proof/prove-isolation.js";
import { paragraph, plainTable, printable, type Terminal, table } from "./terminal.js";

/** Whether an agent edited a file, ran a command and reached its MCP servers, against a scripted model. */
export interface AgentProof {
  agent: string;
  outcome: Check["outcome"];
  detail: string | null;
}

export interface DoctorResult {
  /** A sandbox starts, and neither its checks nor an agent is broken. */
  ok: boolean;
  /** Null when none starts; `problem` then says why, and what to do. */
  sandbox: { name: string; identity: string; privateLoopback: boolean; checks: Check[] } | null;
  problem: { message: string; next: string } | null;
  /** Null outside a repository. */
  repository: string | null;
  agents: InstalledAgent[];
  proofs: AgentProof[];
  /** A key's value is never reported. */
  providers: { name: string; cloud: string | null; keyVariable: string | null; hasKey: boolean }[];
}

export function doctorText(result: DoctorResult, terminal: Terminal): string {
  const agents = plainTable(
    ["Agent", "Program", "Key"],
    result.agents.map(({ name, program, keyVariable, hasKey }) => [
      name,
      program ?? "built in",
      hasKey ? "set" : `needs ${keyVariable}`,
    ]),
    terminal,
    3,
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
    ...(result.proofs.length > 0 ? [proofsText(result, terminal)] : []),
    providers,
    paragraph(nextStep(result), terminal),
  ].join("\n\n");
}

function sandboxText({ sandbox, problem }: DoctorResult, terminal: Terminal): string {
  if (!sandbox) return printable(`${problem?.message}\n\n${problem?.next}`);
  const lines = sandbox.checks.map(({ claim, outcome, detail }) =>
    checkLine(claim, outcome, detail, terminal),
  );
  return [`Sandbox: ${terminal.colors.bold(sandbox.name)}`, ...lines].join("\n");
}

function proofsText({ proofs }: DoctorResult, terminal: Terminal): string {
  const lines = proofs.map(({ agent, outcome, detail }) => checkLine(agent, outcome, detail, terminal));
  return ["Agents, tried in the sandbox against a scripted model:", ...lines].join("\n");
}

function checkLine(
  subject: string,
  outcome: Check["outcome"],
  detail: string | null | undefined,
  { colors }: Terminal,
): string {
  const marks = {
    holds: colors.green("ok      "),
    broken: colors.red("FAILED  "),
    unproven: colors.yellow("unproven"),
  };
  return `  ${marks[outcome]} ${printable(detail ? `${subject}: ${detail}` : subject)}`;
}

function nextStep({ ok, sandbox, repository, agents, proofs }: DoctorResult): string {
  if (!sandbox) return "Until there is a sandbox, only the commands that read results work, such as `audit`.";
  if (proofs.some(({ outcome }) => outcome !== "holds"))
    return "The sandbox is ready, and so are the agents marked ok. The others need what their lines say.";
  if (!ok)
    return "Nothing will run in this sandbox. Set `sandbox` to another back end; docs/security.md lists them.";
  if (!agents.some(({ hasKey }) => hasKey)) {
    return "The sandbox is ready. Agents need an API key. With only a subscription, `mergerate handout` lets you run the agent yourself. `mergerate demo` and `mergerate mine` need no key.";
  }
  return repository
    ? "Ready. Run `mergerate` to compare agents."
    : "Ready. Run `mergerate` in a git repository to compare agents.";
}
