import { AgentMarks, type PullCommit, type PullRequest } from "../domain/pull-request.js";

/** By the name that the agent has as a harness, so that live figures line up with its trials. */
const KNOWN_AGENTS: Record<string, Partial<AgentMarks>> = {
  "claude-code": {
    authors: ["claude[bot]"],
    branches: ["claude/"],
    emails: ["noreply@anthropic.com"],
    phrases: ["Generated with [Claude Code]"],
  },
  codex: {
    authors: ["chatgpt-codex-connector[bot]"],
    branches: ["codex/"],
    emails: ["codex@openai.com", "noreply@openai.com"],
    labels: ["codex"],
  },
  copilot: {
    authors: ["copilot-swe-agent[bot]"],
    branches: ["copilot/"],
    emails: ["198982749+Copilot@users.noreply.github.com"],
  },
  cursor: { authors: ["cursor[bot]"], branches: ["cursor/"], emails: ["cursoragent@cursor.com"] },
  devin: { authors: ["devin-ai-integration[bot]"], branches: ["devin/"] },
  jules: { authors: ["google-labs-jules[bot]"] },
};

/** Copilot opens pull requests and pushes under this login too, which commits of its review suggestions share. */
const COPILOT = /^copilot(\[bot\])?$/i;

/** One agent, as its traces in a pull request show it. */
export class Marks {
  private readonly marks: AgentMarks;

  constructor(
    readonly name: string,
    marks: Partial<AgentMarks>,
  ) {
    const lowered = Object.entries(marks).map(([kind, texts]) => [
      kind,
      texts.map((text) => text.toLowerCase()),
    ]);
    this.marks = AgentMarks.parse(Object.fromEntries(lowered));
  }

  isAccount(login: string | null): boolean {
    return this.isAuthor(login?.replace(COPILOT, "copilot-swe-agent[bot]"));
  }

  /** Made under the agent's own identity, and not a person's. */
  authored({ login, email }: PullCommit): boolean {
    return this.isAddress(email) || this.isAuthor(login);
  }

  /** Authored by the agent, or naming it in a trailer or signature. */
  signed(commit: PullCommit): boolean {
    const coAuthors = [...commit.message.matchAll(/^co-authored-by:[^<\n]*<([^>\n]+)>/gim)];
    return (
      this.authored(commit) ||
      coAuthors.some(([, email = ""]) => this.isAddress(email)) ||
      this.says(commit.message)
    );
  }

  /** Its branch, a label or its description. An updater's description quotes other projects' release notes. */
  dresses({ branch, labels, body, login }: PullRequest): boolean {
    return (
      this.marks.branches.some((prefix) => branch.toLowerCase().startsWith(prefix)) ||
      labels.some((label) => this.marks.labels.includes(label.toLowerCase())) ||
      (!isBot(login) && this.says(body))
    );
  }

  /** GitLab shows no `[bot]` after a bot's name, so the settings need not have it. */
  private isAuthor(login: string | null | undefined): boolean {
    const name = login?.toLowerCase() ?? "";
    return [name, name.replace(/\[bot\]$/, "")].some((form) => this.marks.authors.includes(form));
  }

  private isAddress(email: string): boolean {
    const account = /^(?:\d+\+)?(.+)@users\.noreply\./.exec(email.toLowerCase())?.[1] ?? "";
    return this.marks.emails.includes(email.toLowerCase()) || this.marks.authors.includes(account);
  }

  private says(text: string): boolean {
    return this.marks.phrases.some((phrase) => text.toLowerCase().includes(phrase));
  }
}

/** The configured agents first. One with a known name takes the place of ours. */
export function agentMarks(configured: Record<string, AgentMarks>): Marks[] {
  const known = Object.entries(KNOWN_AGENTS).filter(([name]) => !Object.hasOwn(configured, name));
  return [...Object.entries(configured), ...known].map(([name, marks]) => new Marks(name, marks));
}

export function isBot(login: string | null): boolean {
  return login !== null && (login.endsWith("[bot]") || COPILOT.test(login));
}

/** Such as a formatter's or a lockfile updater's. */
export function isBotCommit({ login, email }: PullCommit): boolean {
  return isBot(login) || /\[bot\]@|^actions?@github\.com$/i.test(email);
}
