import { setTimeout as sleep } from "node:timers/promises";
import { Octokit } from "@octokit/core";
import { fetch } from "undici";
import { InputError, MergerateError, messageOf } from "../../domain/errors.js";
import type { Emit } from "../../domain/events.js";
import { duration } from "../../domain/figures.js";
import { dispatcherFor } from "../../network/dispatcher.js";
import { type Failure, failureOf } from "./failure.js";
import { type Target, type TargetSources, targetOf } from "./target.js";

export interface Connection extends TargetSources {
  emit: Emit;
  signal?: AbortSignal | undefined;
}

/** GitHub gave up on a query that the caller can divide. */
export class TooHeavy extends Error {}

const MOST_RETRIES = 3;
const CALL_SECONDS = 60;
/** What GitHub asks for where it names no time. It doubles with each refusal. */
const UNTOLD_WAIT_SECONDS = 60;
const LONGEST_WAIT_SECONDS = 3700;

/** One repository's GraphQL API. Calls go one at a time, as GitHub asks. */
export class GitHub {
  private readonly octokit: Octokit;
  private readonly host: string;

  constructor(
    readonly target: Target,
    private readonly tokenVariable: string,
    private readonly connection: Connection,
  ) {
    const api = new URL(target.api);
    const dispatcher = dispatcherFor(api, connection.env);
    this.host = api.host;
    // Octokit's throttling plugin misses an Enterprise Server's GraphQL path, and its waits cannot be interrupted.
    this.octokit = new Octokit({
      auth: connection.env[tokenVariable]?.trim(),
      baseUrl: target.api,
      userAgent: "mergerate",
      request: {
        fetch: (url: string, init: Parameters<typeof fetch>[1]) =>
          fetch(url, { ...init, dispatcher, redirect: "manual" }),
      },
    });
  }

  /** What is not found is null in the reply. With `divisible`, a query that is too heavy is not tried again. */
  async query<Reply>(text: string, variables: object, divisible = false): Promise<Reply> {
    const { signal } = this.connection;
    for (let retries = 0; ; retries++) {
      try {
        const signals = [AbortSignal.timeout(CALL_SECONDS * 1000), ...(signal ? [signal] : [])];
        const reply = await this.octokit.graphql<Reply>(text, {
          ...variables,
          request: { signal: AbortSignal.any(signals) },
        });
        if (!reply) throw new Error("the reply holds no data");
        return reply;
      } catch (error) {
        signal?.throwIfAborted();
        const failure = failureOf(error, this.host, this.tokenVariable);
        if (failure.kind === "not-found") return (error as { data: Reply }).data;
        if (failure.kind === "too-heavy" && divisible) throw new TooHeavy();
        await sleep(this.pauseAfter(failure, retries, error) * 1000, undefined, { signal });
      }
    }
  }

  /** Asks for `fields` of the repository. `parameters` declares the variables that they use. */
  async repository<Fields>(parameters: string, fields: string, variables: object = {}): Promise<Fields> {
    const { owner, name } = this.target;
    const reply = await this.query<{ repository: Fields | null } | undefined>(
      `query($owner: String!, $name: String! ${parameters}) { repository(owner: $owner, name: $name) { ${fields} } }`,
      { ...variables, owner, name },
    );
    if (reply?.repository) return reply.repository;
    throw new InputError(
      `${this.host} has no repository ${JSON.stringify(`${owner}/${name}`)} that the token in ${this.tokenVariable} may read.`,
      "Check the name, or use a token with access to it. --repo OWNER/NAME names another.",
    );
  }

  /** In seconds. Throws where trying again is of no use. */
  private pauseAfter(failure: Failure, retries: number, cause: unknown): number {
    if (failure.kind === "refused") throw failure.error;
    const limited = failure.kind === "rate-limit";
    const seconds = limited ? (failure.seconds ?? UNTOLD_WAIT_SECONDS * 2 ** retries) : 0.5 * 2 ** retries;
    if (retries >= MOST_RETRIES || seconds > LONGEST_WAIT_SECONDS) {
      throw new MergerateError(
        `${this.host} ${limited ? "keeps limiting the rate of calls" : "cannot be reached"}: ${JSON.stringify(messageOf(cause).slice(0, 300))}.`,
        "Run the same command later. What was fetched is stored.",
      );
    }
    if (limited) {
      const message = `GitHub's rate limit is reached. Waiting ${duration(seconds)}; what was fetched is kept if you interrupt.`;
      this.connection.emit({ type: "notice", level: "info", message });
    }
    return seconds;
  }
}

/** Throws an InputError that says what is missing, a repository or a token. It makes no call. */
export async function connectGitHub(connection: Connection): Promise<GitHub> {
  const target = await targetOf(connection);
  const variable = target.tokenVariables.find((name) => connection.env[name]?.trim());
  if (variable === undefined) {
    throw new InputError(
      `GitHub's API needs a token, and ${target.tokenVariables.join(", ")} hold none.`,
      `Set ${target.tokenVariables[0]}, for example to the output of \`gh auth token\`. It needs only to read.`,
    );
  }
  // A header with any other character is refused in a message that quotes it.
  if (!/^[!-~]+$/.test(connection.env[variable]?.trim() ?? "")) {
    throw new InputError(`${variable} holds characters that no token has.`, "Set it to the token alone.");
  }
  return new GitHub(target, variable, connection);
}
