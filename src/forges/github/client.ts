import { Octokit } from "@octokit/core";
import { fetch } from "undici";
import { InputError } from "../../domain/errors.js";
import { dispatcherFor } from "../../network/dispatcher.js";
import type { Connection, Target } from "../forge.js";
import { type Setback, withRetries } from "../retry.js";
import { failureOf, isNotFound } from "./failure.js";

/** GitHub gave up on a query that the caller can divide. */
export class TooHeavy extends Error {}

/** One repository's GraphQL API. Calls go one at a time, as GitHub asks. */
export class GitHub {
  readonly target: Target;
  private readonly octokit: Octokit;
  private readonly host: string;

  constructor(private readonly connection: Connection) {
    const { target } = connection;
    this.target = target;
    const api = new URL(target.api);
    const dispatcher = dispatcherFor(api, connection.env);
    this.host = api.host;
    // Octokit's throttling plugin misses an Enterprise Server's GraphQL path, and its waits cannot be interrupted.
    this.octokit = new Octokit({
      auth: connection.token,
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
    const call = async (signal: AbortSignal): Promise<Reply> => {
      const reply = await this.octokit
        .graphql<Reply>(text, { ...variables, request: { signal } })
        .catch((error: unknown) => {
          if (isNotFound(error)) return (error as { data: Reply }).data;
          throw error;
        });
      if (!reply) throw new Error("the reply holds no data");
      return reply;
    };
    return withRetries(this.connection, call, (error): Setback => {
      const failure = failureOf(error, this.host, this.connection.tokenVariable);
      if (failure.kind === "refused") throw failure.error;
      if (failure.kind !== "too-heavy") return failure;
      if (divisible) throw new TooHeavy();
      return { kind: "passing" };
    });
  }

  /** Asks for `fields` of the repository. `parameters` declares the variables that they use. */
  async repository<Fields>(parameters: string, fields: string, variables: object = {}): Promise<Fields> {
    const [owner, name] = this.target.path.split("/");
    const reply = await this.query<{ repository: Fields | null } | undefined>(
      `query($owner: String!, $name: String! ${parameters}) { repository(owner: $owner, name: $name) { ${fields} } }`,
      { ...variables, owner, name },
    );
    if (reply?.repository) return reply.repository;
    throw new InputError(
      `${this.host} has no repository ${JSON.stringify(this.target.path)} that the token in ${this.connection.tokenVariable} may read.`,
      "Check the name, or use a token with access to it. --repo OWNER/NAME names another.",
    );
  }
}
